# ---- The backup folder. It has a folder for each root, with these files for each workspace:
#   NAME.tfstate    the backup
#   NAME.script     the checksum of the script that made it
#   NAME.ready      the version that "before" left, or "converting" and the lineage once "after" has begun
#   NAME.converted  "after" is through; it lists the resources that its plan updates
#   NAME.left       the state as this script last left it

# Writes stdin to a file that only the user can read.
keep() { (umask 077 && mkdir -p "${1%/*}" && cat >"$1"); }

contents() { [ ! -f "$1" ] || cat "$1"; }

# Sets a file aside under a name that no other content has.
set_aside() { [ ! -s "$1" ] || mv "$1" "$1.$(cksum <"$1" | cut -d ' ' -f 1)"; }

# Whether the present state has a backup. Stops if the backup is another state's.
has_backup() {
  [ -s "$files.tfstate" ] || adopt_backup
  [ -s "$files.tfstate" ] || return 1
  [ "$(lineage_of "$files.tfstate")" = "$lineage" ] ||
    stop "$files.tfstate is the backup of another state. Check the backend, or name another folder in TFLIFT_BACKUPS."
}

# tflift 0.1 gave all repositories of one name the same folder, and set aside whichever backup was there.
adopt_backup() {
  [ -n "$lineage" ] && [ -d "$saved_by_0_1" ] || return 0
  name=$(ls -t "$saved_by_0_1" | while IFS= read -r name; do
    case $name in "$workspace".tfstate*) [ "$(lineage_of "$saved_by_0_1/$name")" != "$lineage" ] || printf '%s\n' "$name" ;; esac
  done | sed -n 1p)
  [ -n "$name" ] || return 0
  keep "$files.tfstate" <"$saved_by_0_1/$name"
  if grep -Fqs "\"$lineage\"" "$saved_by_0_1/$workspace.ready"; then keep "$files.ready" <"$saved_by_0_1/$workspace.ready"; fi
}

# Prints nothing unless "before" is through for this root.
backed_up_workspaces() {
  if [ -s "$saved/workspaces.list" ]; then LC_ALL=C sort "$saved/workspaces.list"
  elif [ -s "$saved_by_0_1/workspaces.list" ]; then LC_ALL=C sort "$saved_by_0_1/workspaces.list"
  fi
}

# Nothing tells after an interrupted write, or after a conversion by the script of tflift 0.1.
is_as_left() {
  if [ -s "$files.left" ]; then expected=$(stamp_of "$files.left"); else expected=$(contents "$files.ready"); fi
  case $expected in '' | converting* | "$(stamp_of "$state")") ;; *) return 1 ;; esac
}

# Runs a step that writes the present state. "rollback" can then tell whether anyone else has written it too.
tracked() {
  is_own=no
  if is_as_left; then is_own=yes && rm -f "$files.left"; fi
  "$@"
  pull
  [ "$is_own" = no ] || keep "$files.left" <"$state"
}
