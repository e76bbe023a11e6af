# ---- Engines and states.

engine() {
  if [ "$is_unit" ]; then launcher=through_terragrunt; else launcher=$program; fi
  logged "${program##*/} $*" in_workspace "$launcher" "$@"
}

in_workspace() (
  case $naming in
    one) unset TF_WORKSPACE ;;
    # There may be no default workspace, so until they are listed the user's choice stands.
    service) [ -z "${workspace:-$known_workspace}" ] || export TF_WORKSPACE="${workspace:-$known_workspace}" ;;
    *) export TF_WORKSPACE="${workspace:-default}" ;;
  esac
  "$@"
)

check_engine() {
  logged "$program version" "$program" version || stop "Cannot run $program. Name the engine in $2."
  release=$(sed -n '/^[A-Za-z]* v[0-9]/p' "$scratch/out" | sed -n 1p)
  case $release in "$1"*) ;; *) stop "$program is $release, and this needs $1*. Name the engine in $2." ;; esac
  [ -z "$is_unit" ] || check_terragrunt "$2_TERRAGRUNT"
}

initialize() {
  if [ "$backend" = local ] && [ -z "$is_unit" ] && [ ! -s "${TF_DATA_DIR:-.terraform}/terraform.tfstate" ]; then (record_local_backend); fi
  engine init -input=false -no-color "$@"
}

# A first init wants to move the folder's states into the local backend, where they are. 0.11 may empty them doing so.
record_local_backend() {
  trap put_states_back EXIT
  trap 'exit 1' HUP INT TERM
  put_states_back
  for name in terraform.tfstate terraform.tfstate.d; do [ ! -e "$name" ] || mv "$name" "$name.aside"; done
  engine init -input=false -no-color || :
}

put_states_back() {
  [ ! -e terraform.tfstate.aside ] || [ -s terraform.tfstate ] || mv terraform.tfstate.aside terraform.tfstate
  [ ! -e terraform.tfstate.d.aside ] || [ -e terraform.tfstate.d ] || mv terraform.tfstate.d.aside terraform.tfstate.d
}

list_workspaces() {
  if [ "$naming" != one ] && engine workspace list -no-color; then
    sed -n 's/^[* ] \([^ ][^ ]*\)$/\1/p' "$scratch/out" | LC_ALL=C sort >"$notes.workspaces"
    [ -s "$notes.workspaces" ] || stop "No workspace was found."
  elif [ "$naming" = one ] || grep -q 'not supported' "$scratch/err"; then
    echo default >"$notes.workspaces"
  else
    fail "The workspaces cannot be listed."
  fi
}

# Runs a step in each workspace that list_workspaces found.
in_each_workspace() {
  while IFS= read -r workspace; do
    if [ "$on_stop" = halt ] && has_stopped; then break; fi
    files=$saved/$workspace
    attempt "$@" </dev/null
  done <"$notes.workspaces"
  workspace=
}

pull() {
  engine state pull || fail "The state cannot be read."
  take_state "$scratch/out"
}

# Makes the file the present state. Its "version" is its serial and its lineage, or "empty".
take_state() {
  sed -n '/^{/,$p' "$1" | keep "$state" # A hook may have printed something first.
  lineage=$(lineage_of "$state")
  version=empty
  if grep -Eq '"(primary|instances|value)":' "$state"; then version=$(stamp_of "$state"); fi
}

lineage_of() { tr , '\n' <"$1" | sed -n 's/^ *"lineage": *"\(.*\)"$/\1/p' | sed -n 1p; }
stamp_of() { tr , '\n' <"$1" | grep -E '^ *"(serial|lineage)":' | sed -n '1,2p' | tr -d ' \n'; }

# Sets "found" to the state's addresses at or below this one, whatever their indexes.
find_address() {
  engine state list || fail "The state cannot be listed."
  found=$(address=$1 awk '
    { plain = $0; gsub(/\[[^]]*\]/, "", plain); wanted = ENVIRON["address"] "." }
    index(plain ".", wanted) == 1 || index($0 ".", wanted) == 1 || $0 "[0]." == wanted' "$scratch/out")
}

# An engine would otherwise leave its own copy of the state in the module's folder.
write_state() {
  action=$1
  shift
  engine state "$action" -backup="$files.last-step" "$@" || fail "state $action failed."
}

# The steps that a root may have. Each passes over what is done. With "is_looking" they write nothing.
move() {
  find_address "$2"
  if [ "$is_looking" ]; then has_moved=$has_moved$found && return; fi
  taken=$found
  find_address "$1"
  [ -n "$found" ] || return 0
  [ -z "$taken" ] || stop "The state holds both $1 and $2."
  write_state mv "$1" "$2"
}

forget() {
  [ -z "$is_looking" ] || return 0
  find_address "$1"
  [ -n "$found" ] || return 0
  case $1 in *]) write_state rm "$found" && return ;; esac
  printf '%s\n' "$found" | sed 's/\[[^]]*\]$//' | sort -u >"$scratch/addresses"
  while IFS= read -r address; do write_state rm "$address"; done <"$scratch/addresses"
}

set_source() {
  old_source=$(tr , '\n' <"$state" | sed -n "s|^ *\"provider\":.*\"\(.*/-/$1\)\\\\\".*|\1|p" | sed -n 1p)
  [ -z "$old_source" ] || write_state replace-provider -auto-approve "$old_source" "$2"
}

run_once() {
  if [ "$is_looking" ] || grep -Fqsx -e "$*" "$files.done"; then return; fi
  case $1 in
    import | plan | apply | refresh) with_variables "$@" ;;
    *) engine "$@" ;;
  esac || fail "$1 failed."
  printf '%s\n' "$*" >>"$files.done"
}

for_workspace() { [ "$workspace" != "$1" ] || variable_file=$2; }

with_variables() {
  verb=$1 variable_file=
  shift
  variable_files
  engine "$verb" -input=false -no-color ${variable_file:+"-var-file=$variable_file"} "$@"
}

# Plans the old code. Succeeds if that changes nothing.
is_settled() {
  with_variables plan -detailed-exitcode && return
  [ "$status" = 2 ] || fail "The plan of the old code failed."
  keep "$files.plan.txt" <"$scratch/out"
  return 1
}

# Plans the new code, stops unless nothing is added or destroyed, and sets "updates" to the number of updates.
plan_new() {
  if ! with_variables plan "$@"; then
    if grep -q 'Saving a generated plan' "$scratch/err"; then stop "The service runs its plans. Apply there."; fi
    fail "The plan failed."
  fi
  keep "$files.plan.txt" <"$scratch/out"
  counts=$(sed -n 's/^Plan://p' "$scratch/out")
  case $counts in
    *' 0 to add, '*' 0 to destroy'*) updates=$(printf '%s\n' "$counts" | sed 's/.* \([0-9]*\) to change.*/\1/') ;;
    '') grep -Eq '^(No changes|Changes to Outputs)' "$scratch/out" && updates=0 || stop "The plan has no summary: $files.plan.txt" ;;
    *) stop "It plans$counts Find out why: $files.plan.txt" ;;
  esac
  sed -n 's/^ *# \(.*\) will be updated in-place$/\1/p' "$scratch/out" >"$scratch/updated"
}
