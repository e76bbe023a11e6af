# ---- The phases "after" and "apply".

after() {
  in_each_root continue check_code
  finish_if_stopped "No state was changed."
  in_each_root continue check_states
  finish_if_stopped "No state was changed."
  in_each_root halt in_each_workspace convert
  finish_if_stopped 'Mend the cause and run "after" again, or go back with "rollback".'
  in_each_root continue plan_root
  finish_if_stopped 'The states are converted. Mend the code and run "after" again, or go back with "rollback".'
  finish 'No infrastructure was changed. Read any update, and run the phase "apply".'
}

check_code() {
  check_engine "$new_release" TFLIFT_NEW
  [ -n "$known_workspace" ] || stop "There is no backup in $saved. Run the phase \"before\" on the old code."
  if [ "$is_unit" ] && [ ! -d "$TF_DATA_DIR" ]; then clear_cache; fi
  validate "The code cannot run. Is the new code in place?"
  if [ "$interim" ]; then
    enter_interim_code
    validate "The code for the old providers cannot run. Mend it in $PWD"
    (record_local_backend)
  fi
  report "valid"
}

# Even with -backend=false, init reads the state that it last used, and refuses one that is not converted. So it gets a
# data folder of its own, which names an empty state and shares the providers.
validate() {
  data=${TF_DATA_DIR:-.terraform} checks=$scratch/data
  rm -rf "$checks"
  mkdir -p "$checks" "$data/providers"
  ln -s "$(absolute "$data/providers")" "$checks/providers"
  [ ! -f "$data/plugin_path" ] || [ "$old_release" ] || cp "$data/plugin_path" "$checks"
  echo '{"version": 3, "backend": {"type": "local", "config": {"path": "no-state", "workspace_dir": null}}}' >"$checks/terraform.tfstate"
  (
    naming=usual
    export TF_DATA_DIR="$checks"
    engine init -backend=false -input=false -no-color ${upgrades:+-upgrade} && engine validate -no-color
  ) || fail "$1"
}

enter_interim_code() {
  cd "$backups/.interim/$(contents "$backups/.interim/.top")/$place" 2>/dev/null ||
    stop "There is no code for the old providers in $backups. Run the phase \"before\" on the old code."
  naming=usual upgrades=
  unset TF_DATA_DIR
  # Its backend is a local one.
  TF_CLI_ARGS_init=$(printf '%s\n' "${TF_CLI_ARGS_init:-}" | sed -E "s/[\"']?--?backend-config[= ](\"[^\"]*\"|'[^']*'|[^ ])*//g")
}

check_states() {
  # A cloud block takes no -reconfigure, and init cannot read what 0.11 recorded of the backend that it replaces.
  if [ "$backend" = remote ] && [ -z "$init_option" ]; then rm -f "${TF_DATA_DIR:-.terraform}/terraform.tfstate"; fi
  # On an unconverted state init sets up the backend and the modules, and then fails. That is expected.
  initialize $init_option ||
    grep -Eq 'Invalid legacy provider address|hashicorp/template' "$scratch/err" || fail "init failed."
  list_workspaces
  [ "$(cat "$notes.workspaces")" = "$(backed_up_workspaces)" ] ||
    stop "It has the workspaces" $(cat "$notes.workspaces") "and the backups are of" $(backed_up_workspaces)
  in_each_workspace check_state
}

check_state() {
  pull
  if [ "$version" = empty ] && [ ! -s "$files.tfstate" ]; then report "no state" && return; fi
  has_backup || stop "It has no backup in $saved. Run the phase \"before\" on the old code."
  case $(contents "$files.ready") in
    "$version") report "valid, not converted" ;;
    "converting :\"$lineage\"") report "valid" ;;
    *) stop 'The state was written since its backup. Run "before" again on the old code.' ;;
  esac
}

convert() {
  [ -s "$files.tfstate" ] || return 0
  pull
  printf '%s\n' "converting :\"$lineage\"" >"$files.ready"
  tracked convert_state
  report "converted"
}

convert_state() {
  on_new_engine
  pull
  left=$(tr , '\n' <"$state" | sed -n 's|^ *"provider": *".*provider.*/-/\([^\\]*\).*|\1|p' | sed '/^terraform$/d' | sort -u)
  # These belong to remote modules that tflift could not read. The lock file has their sources.
  for name in $left; do
    source=$(contents .terraform.lock.hcl | sed -n "s|^provider \"\(.*/$name\)\" {|\1|p" | sed -n 1p)
    if [ -z "$source" ] && [ "$name" = template ]; then forget_templates && continue; fi
    [ "$source" ] || stop "Add a line set_source $name NAMESPACE/$name to this root's on_new_engine."
    set_source "$name" "$source"
    pull
  done
  if [ "$interim" ] && ! grep -Fqsx interim "$files.done"; then
    (refresh_with_old_providers)
    engine state push "$scratch/refreshed" || fail "state push failed."
    echo interim >>"$files.done"
  fi
}

forget_templates() {
  engine state list || fail "The state cannot be listed."
  grep -E '(^|\.)data\.template_[a-z_]+\.[^.]+$' "$scratch/out" >"$scratch/templates" || :
  while IFS= read -r template; do write_state rm "$template"; done <"$scratch/templates"
}

# Only the providers that wrote a state can turn it from 0.11's flat form into today's. This reads the infrastructure,
# changes none of it, and works on a local copy of the state.
refresh_with_old_providers() {
  enter_interim_code
  copy=terraform.tfstate
  [ "$workspace" = default ] || copy=terraform.tfstate.d/$workspace/terraform.tfstate
  keep "./$copy" <"$state"
  with_variables plan -refresh-only -out="$scratch/plan" || fail "The plan with the old providers failed in $PWD"
  engine apply -input=false -no-color "$scratch/plan" || fail "The refresh with the old providers failed in $PWD"
  cp "$copy" "$scratch/refreshed"
}

plan_root() {
  engine init -input=false -no-color $init_option || fail "init failed."
  in_each_workspace plan_workspace
}

plan_workspace() {
  [ -s "$files.tfstate" ] || return 0
  if [ "$has_later_steps" ]; then pull && tracked on_new_code; fi
  rm -f "$files.converted"
  plan_new
  keep "$files.converted" <"$scratch/updated"
  if [ "$updates" = 0 ]; then report "no change"; else report "READ THE UPDATES ($updates): $files.plan.txt"; fi
}

apply() {
  in_each_root continue check_converted
  finish_if_stopped "Nothing was applied."
  in_each_root halt in_each_workspace apply_workspace
  finish_if_stopped 'Mend the cause, and run "after" and "apply" again.'
  finish "The move is complete. Commit any new .terraform.lock.hcl."
}

check_converted() {
  check_engine "$new_release" TFLIFT_NEW
  [ -n "$known_workspace" ] || stop 'Run the phases "before" and "after" first.'
  backed_up_workspaces >"$notes.workspaces"
  initialize $init_option || fail 'init failed. Has the phase "after" run?'
  in_each_workspace check_converted_workspace
}

check_converted_workspace() {
  if [ "$(contents "$files.ready")" = empty ]; then report "no state" && return; fi
  [ -f "$files.converted" ] || stop 'The phase "after" has not passed here.'
  report "not applied"
}

apply_workspace() {
  [ -f "$files.converted" ] || return 0
  pull
  has_backup
  plan_new -out="$scratch/plan"
  if grep -Fvxq -f "$files.converted" "$scratch/updated"; then
    stop "It plans an update that \"after\" did not show: $files.plan.txt"
  fi
  tracked apply_plan
  if [ "$updates" = 0 ]; then report "applied, no change"; else report "applied, $updates updated in place"; fi
}

apply_plan() { engine apply -input=false -no-color "$scratch/plan" || fail "The apply failed."; }
