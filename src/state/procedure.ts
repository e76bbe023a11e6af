/** The part of the state script that does not depend on the repository. Plain POSIX sh. */
export const PROCEDURE: string = `# The rest is the same for every root.

say() { printf '%s\\n' "== $folder\${workspace:+ ($workspace)}: $*"; }
stop() { say "STOPPED. $*" >&2; exit 1; }
engine() { TF_WORKSPACE=\${workspace:-default} "$program" "$@"; }

use_engine() {
  program=$1
  found=$("$program" version) || stop "Cannot run $program. Name the engine in $3."
  case $found in *"$2"*) ;; *) stop "$program is not $2*. Name the engine in $3." ;; esac
}

list_workspaces() {
  listed=$(engine workspace list -no-color 2>&1) || case $listed in
    *"not supported"*) listed='* default' ;;
    *) stop "$listed" ;;
  esac
  workspaces=$(printf '%s\\n' "$listed" | sed -n 's/^[* ] \\([^ ][^ ]*\\)$/\\1/p' | sort)
  [ -n "$workspaces" ] || stop "No workspace was found."
}

# Sets "state", and "version" to its lineage and serial, or to "empty".
pull() {
  state=$(engine state pull) || stop "The state cannot be read."
  case $state in
    *'"primary":'* | *'"instances":'* | *'"value":'*)
      version=$(printf '%s\\n' "$state" | tr , '\\n' | grep -E '^ *"(serial|lineage)":' | sed -n '1,2p' | tr -d ' \\n') ;;
    *) version=empty ;;
  esac
}

# Sets "held" to the state's addresses at or below this one, whatever their indexes.
find_address() {
  listed=$(engine state list) || stop "The state cannot be listed."
  held=$(printf '%s\\n' "$listed" | address=$1 awk '
    { plain = $0; gsub(/\\[[^]]*\\]/, "", plain) }
    index(plain ".", ENVIRON["address"] ".") == 1')
}

# An engine would otherwise leave its own copy of the state in the module's folder.
write_state() {
  action=$1
  shift
  engine state "$action" -backup="$saved/$workspace.last-step" "$@" </dev/null || stop "state $action failed."
}

move() {
  find_address "$2"
  if [ "$is_looking" ]; then has_moved=$has_moved$held; return; fi
  taken=$held
  find_address "$1"
  [ -n "$held" ] || return 0
  [ -z "$taken" ] || stop "The state holds both $1 and $2."
  write_state mv "$1" "$2"
}

forget() {
  [ -z "$is_looking" ] || return 0
  find_address "$1"
  [ -n "$held" ] || return 0
  printf '%s\\n' "$held" | sed 's/\\[[^]]*\\]$//' | sort -u | while IFS= read -r address; do
    write_state rm "$address"
  done
}

set_source() {
  case $state in *"/-/$1\\\\\\""*) write_state replace-provider -auto-approve -- "-/$1" "$2" ;; esac
}

for_workspace() { [ "$workspace" != "$1" ] || variable_file=$2; }

plan() {
  variable_file=
  variable_files
  engine plan -input=false -no-color \${variable_file:+"-var-file=$variable_file"} "$@"
}

check_and_back_up() {
  use_engine "$old_engine" "$old_release" TFLIFT_OLD
  engine init -input=false >/dev/null || stop "init failed. Is the old code in place?"
  list_workspaces
  (umask 077 && mkdir -p "$saved")
  for workspace in $workspaces; do
    pull
    if [ "$version" = empty ]; then say "There is no state."; continue; fi
    backup=$saved/$workspace.tfstate
    is_looking=yes has_moved=
    on_old_code
    # After a rename the old code no longer fits the state, and the first backup is the one to keep.
    if [ -n "$has_moved" ] && [ -s "$backup" ]; then say "Already backed up."; continue; fi

    say "Checking for drift."
    status=0
    plan -detailed-exitcode || status=$?
    case $status in
      0) ;;
      2) [ -n "\${TFLIFT_ACCEPT_DRIFT:-}" ] || stop "The old code plans changes. Apply them, or set TFLIFT_ACCEPT_DRIFT=1." ;;
      *) stop "The plan failed." ;;
    esac
    if [ -s "$backup" ]; then mv "$backup" "$backup.$(cksum <"$backup" | cut -d ' ' -f 1)"; fi
    (umask 077 && printf '%s\\n' "$state" >"$backup")
    say "Backed up to $backup"
  done
}

rename() {
  program=$old_engine
  list_workspaces
  for workspace in $workspaces; do
    pull
    if [ "$version" != empty ]; then
      [ -s "$saved/$workspace.tfstate" ] || stop "It has no backup."
      on_old_code
      pull
    fi
    printf '%s\\n' "$version" >"$saved/$workspace.ready"
  done
  printf '%s\\n' "$workspaces" >"$saved/workspaces.list"
}

convert() {
  use_engine "$new_engine" "$new_release" TFLIFT_NEW
  [ -s "$saved/workspaces.list" ] || stop "There is no backup in $saved. Run the phase \\"before\\" on the old code."
  # On an unconverted state init sets up the backend and the modules, and then fails. That is expected.
  if ! printed=$(engine init -input=false -no-color $init_option 2>&1); then
    case $printed in
      *"Invalid legacy provider address"* | *hashicorp/template*) ;;
      *) stop "init failed. Is the new code in place? $printed" ;;
    esac
    # With a lock file, state commands would ask for the providers that init could not install yet.
    if [ -f .terraform.lock.hcl ]; then
      trap 'mv .terraform.lock.hcl.aside .terraform.lock.hcl' EXIT
      trap 'exit 1' HUP INT TERM
      mv .terraform.lock.hcl .terraform.lock.hcl.aside
    fi
  fi
  list_workspaces
  [ "$workspaces" = "$(cat "$saved/workspaces.list")" ] || stop "These are not the workspaces that were backed up."
  for workspace in $workspaces; do
    pull
    case $(cat "$saved/$workspace.ready") in
      "$version" | "converting \${version#*\\"lineage\\"}") ;;
      *) stop "This is not the state that was backed up. Check the backend, or run \\"before\\" again on the old code." ;;
    esac
  done

  for workspace in $workspaces; do
    pull
    [ "$version" != empty ] || continue
    say "Converting the state."
    printf '%s\\n' "converting \${version#*\\"lineage\\"}" >"$saved/$workspace.ready"
    on_new_code
    pull
    left=$(printf '%s\\n' "$state" | tr , '\\n' | sed -n 's|^ *"provider": *"provider.*/-/\\([^\\\\]*\\).*|\\1|p' | sed '/^terraform$/d' | sort -u)
    [ -z "$left" ] || stop "Add a line set_source NAME NAMESPACE/NAME to this root's on_new_code for:" $left
  done
}

expect_no_change() {
  program=$new_engine
  engine init -input=false $init_option >/dev/null || stop "init failed."
  list_workspaces
  for workspace in $workspaces; do
    [ "$(cat "$saved/$workspace.ready")" != empty ] || continue
    say "Planning. An output may turn from a string into a number or a boolean, and x may move to x[0]."
    printed=$(plan) || stop "The plan failed."
    printf '%s\\n' "$printed"
    case $(printf '%s\\n' "$printed" | sed -n '/^Plan: /p') in
      '' | *' 0 to add, 0 to change, 0 to destroy'*) say "No resource changes." ;;
      *' 0 to add, '*' 0 to destroy'*) say "READ THE UPDATES. One that only marks a value as sensitive changes nothing." ;;
      *) stop "The plan adds or destroys. Do not apply it before you know why." ;;
    esac
  done
}

# Runs one step in each chosen root.
in_each_root() {
  step=$1
  shift
  for root in $roots; do
    (
      workspace='' init_option='' has_backend=yes is_looking=''
      variable_files() { :; }
      on_old_code() { :; }
      on_new_code() { :; }
      "$root"
      is_chosen=$(($# == 0))
      for name; do [ "\${name%/}" != "$folder" ] || is_chosen=1; done
      [ "$is_chosen" = 1 ] || exit 0
      cd "./$folder" || stop "Run this script in the folder where it was made."
      if [ "$has_backend" = yes ] || [ -s terraform.tfstate ] || [ -d terraform.tfstate.d ]; then
        "$step"
      else
        say "There is no state."
      fi
    )
  done
}

absolute() { case $1 in /*) printf '%s\\n' "$1" ;; *) printf '%s\\n' "$PWD/$1" ;; esac; }
backups=$(absolute "$backups")
case $old_engine in */*) old_engine=$(absolute "$old_engine") ;; esac
case $new_engine in */*) new_engine=$(absolute "$new_engine") ;; esac

phase=\${1:-}
[ $# = 0 ] || shift
for name; do
  for root in $roots; do
    "$root"
    [ "\${name%/}" != "$folder" ] || continue 2
  done
  printf '%s\\n' "There is no root named $name here." >&2
  exit 2
done

case $phase in
  before)
    in_each_root check_and_back_up "$@"
    in_each_root rename "$@"
    echo 'Done. Put the new code in place, and run the phase "after". Until then, apply nothing.'
    ;;
  after)
    in_each_root convert "$@"
    in_each_root expect_no_change "$@"
    echo 'Done. Nothing was applied: read each plan above, and apply in that order.'
    ;;
  *)
    printf '%s\\n' "Usage: sh $0 before|after [ROOT...]" >&2
    exit 2
    ;;
esac
`;
