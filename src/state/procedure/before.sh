# ---- The phase "before".

before() {
  in_each_root continue check_and_back_up
  finish_if_stopped "No state was changed."
  if [ -n "$needs_interim_code" ]; then
    folder=. && attempt write_interim_code
    finish_if_stopped "No state was changed."
  fi
  in_each_root halt rename
  finish 'Put the new code in place, and run the phase "after". Until then, apply nothing.'
}

check_and_back_up() {
  check_engine "$old_release" TFLIFT_OLD
  check_readers
  initialize || fail "init failed. Is the old code in place?"
  list_workspaces
  in_each_workspace back_up
}

# Earlier releases cannot read the outputs of a state that a later engine wrote.
check_readers() {
  case $release in
    *" v0.11.1"[4-9]* | *" v0.12.3"[0-9]*) return ;;
    *" v0.11."*) needed="0.11.14 (take 0.11.15)" ;;
    *" v0.12."*) needed=0.12.30 ;;
    *) return ;;
  esac
  needed_by_readers
  printf '%s\n' "Whatever reads these states from elsewhere needs Terraform $needed or later." >"$scratch/advice"
}

read_by() { is_chosen "$1" || stop "$1 reads this state, and $release could not any more. It needs $needed or later."; }

back_up() {
  pull
  if is_converted; then stop 'The state is converted already. To start again, run "rollback".'; fi
  if [ "$version" = empty ]; then report "no state" && return; fi
  if has_backup; then
    # Another script is a later move, which needs a backup of its own.
    case $(contents "$files.script")$(contents "$files.ready") in
      "$script"converting*) stop 'The phase "after" has begun. To start again, run "rollback".' ;;
    esac
    is_looking=yes has_moved=
    on_old_code
    # After a step the old code no longer fits the state, and the first backup is the one to keep.
    if [ -n "$has_moved" ] || { [ "$version" = "$(contents "$files.ready")" ] && [ "$version" != "$(stamp_of "$files.tfstate")" ]; }; then
      report "backed up already" && return
    fi
  fi
  if [ "$upgrades" ] && [ -z "$interim" ] && grep -q '"attributes_flat"' "$state"; then
    stop "The state is still in 0.11's form, which newer providers refuse. Apply the old code once."
  fi
  result="backed up"
  if ! is_settled; then
    [ -n "${TFLIFT_ACCEPT_DRIFT:-}" ] || stop "The old code plans changes. Apply them, or set TFLIFT_ACCEPT_DRIFT=1: $files.plan.txt"
    result="backed up, with drift"
  fi
  cmp -s "$state" "$files.tfstate" || set_aside "$files.tfstate"
  keep "$files.tfstate" <"$state"
  keep "$files.left" <"$state"
  printf '%s\n' "$script" >"$files.script"
  rm -f "$files.ready" "$files.converted" "$files.done"
  report "$result"
}

rename() {
  contents .terraform.lock.hcl | keep "$saved/lock-file"
  in_each_workspace rename_in_workspace
  has_stopped || keep "$saved/workspaces.list" <"$notes.workspaces"
}

rename_in_workspace() {
  pull
  if [ "$version" != empty ]; then
    has_backup || stop "It has no backup."
    first=$version
    tracked on_old_code
    [ "$version" = "$first" ] || report "backed up, and prepared"
  fi
  printf '%s\n' "$version" | keep "$files.ready"
}

# The new code for the old providers. It can only be made while the old code is in place.
write_interim_code() {
  rm -rf "$backups/.interim"
  logged "tflift steps" tflift_steps --interim-code "$backups/.interim" || fail "tflift failed. Name it in TFLIFT_COMMAND."
  keep "$backups/.interim/.top" <"$scratch/out"
}
