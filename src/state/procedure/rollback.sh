# ---- The phase "rollback".

rollback() {
  in_each_root continue check_way_back
  finish_if_stopped "No state was changed."
  in_each_root halt in_each_workspace restore
  finish_if_stopped 'Mend the cause, and run "rollback" again.'
  in_each_root continue prove_root
  finish "Every state is as it was backed up."
}

check_way_back() {
  check_engine "$old_release" TFLIFT_OLD
  [ -d "$saved" ] || [ -d "$saved_by_0_1" ] || stop "There is no backup in $saved."
  if [ "$is_unit" ]; then
    [ -z "$old_release" ] || [ ! -f terragrunt.hcl ] || [ -f terraform.tfvars ] || stop "Put the old code in place first."
    clear_cache
  else
    (export TF_DATA_DIR="$scratch/data" && rm -rf "$TF_DATA_DIR" && engine get -no-color) ||
      fail "The old engine cannot load the code. Put the old code in place first."
  fi
  undo_new_init
  # On a converted state init records the backend, and then fails. The state commands need only that record.
  initialize $init_option || [ "$backend" = none ] || [ -s "$record" ] || is_too_new || fail "init failed."
  [ -z "$is_unit" ] || pass_for_initialized
  list_workspaces
  in_each_workspace check_restorable
}

is_too_new() { grep -q 'future Terraform version' "$scratch/err"; }

undo_new_init() {
  data=${TF_DATA_DIR:-.terraform}
  record=$data/terraform.tfstate
  if [ -s "$record" ] && [ "$backend" != none ]; then keep "$saved/backend.last-step" <"$record" && rm "$record"; fi
  if [ -s "$saved/lock-file" ]; then cat "$saved/lock-file" >.terraform.lock.hcl; else rm -f .terraform.lock.hcl; fi
  [ -z "$old_release" ] || rm -rf "$data/providers"
  [ "$naming" != one ] || rm -f "$data/environment"
}

# Of a converted state 0.11.14 reads only the outputs, the serial and the lineage. That is enough to replace it.
check_restorable() {
  if engine state pull; then
    take_state "$scratch/out" && way=push
  elif [ -z "$is_unit" ] && { [ "$backend" = none ] || [ "$backend" = local ]; }; then
    take_state "$(local_path)" && way=copy
  else
    fail "$release cannot read this state. Take 0.11.15, or put its backup in its place with $(store_client), and run this again."
  fi
  if ! has_backup; then way=missing
  elif [ "$(stamp_of "$state")" = "$(stamp_of "$files.tfstate")" ]; then way=none
  elif ! is_as_left && [ -z "${TFLIFT_DISCARD_CHANGES:-}" ]; then
    stop "The state was written since this script ran, and the backup lacks that. Keep a copy, and set TFLIFT_DISCARD_CHANGES=1."
  fi
  echo "$way" >"$notes.$workspace.way"
  report "not restored"
}

is_converted() { [ "$old_release" ] && grep -Eq '"terraform_version": "(0\.1[2-9]|[1-9])' "$state"; }

store_client() {
  case $backend in
    s3) echo '"aws s3 cp" (and "aws dynamodb delete-item" for the digest in a lock table, BUCKET/KEY-md5)' ;;
    gcs) echo '"gcloud storage cp"' ;;
    azure*) echo '"az storage blob upload"' ;;
    consul) echo '"consul kv put"' ;;
    pg) echo psql ;;
    remote | cloud | atlas) echo "the service's list of state versions" ;;
    *) echo "a client for $backend" ;;
  esac
}

local_setting() { contents "$record" | sed -n "s/^ *\"$1\": \"\\(.*\\)\",\\{0,1\\}\$/\\1/p"; }

local_path() {
  path=$(local_setting path) directory=$(local_setting workspace_dir)
  [ "$workspace" = default ] || path=${directory:-terraform.tfstate.d}/$workspace/terraform.tfstate
  printf '%s\n' "${path:-terraform.tfstate}"
}

restore() {
  way=$(cat "$notes.$workspace.way") record=${TF_DATA_DIR:-.terraform}/terraform.tfstate
  [ "$way" != missing ] || return 0
  case $way in
    push) engine state push -force "$files.tfstate" ||
      fail "state push failed. Put $files.tfstate in its place with $(store_client), and run this again." ;;
    copy) cat "$files.tfstate" >"$(local_path)" ;;
  esac
  rm -f "$files.ready" "$files.converted" "$files.done"
  pull
  set_aside "$files.left"
  keep "$files.left" <"$state"
  report "restored"
}

prove_root() {
  initialize $init_option || fail "init failed. Is the old code in place?"
  in_each_workspace prove_workspace
}

prove_workspace() {
  if [ "$(cat "$notes.$workspace.way")" = missing ]; then
    pull
    [ "$version" = empty ] && ! is_converted || stop "It has no backup in $saved."
    report "no state" && return
  fi
  is_settled || stop "It is restored, but the old code plans changes: $files.plan.txt"
  report "restored, no change"
}
