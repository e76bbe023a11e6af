# ---- Results. The rest of this script is the same for every repository.

report() { printf '%s\t%s\t%s\n' "$folder" "${workspace:--}" "$*" >>"$scratch/results"; }

# Ends the step for this root or workspace.
stop() {
  report "STOPPED. $*"
  exit "$STOPPED"
}

# The same, with the error of the last command. The source lines that an engine quotes may hold secrets.
fail() {
  printf '%s\n' "$folder${workspace:+ ($workspace)}:" >&2
  first=$(grep -n 'Error' "$scratch/err" | sed -n '1s/:.*//p')
  sed -n "${first:-1},\$p" "$scratch/err" | grep -Ev '^ *([0-9]+: |│|├|$)' | sed -n '1,12s/^/  /p' >&2
  stop "$@"
}

# Runs a command, with its output in $scratch/out and $scratch/err. A state never goes into the log.
logged() {
  title=$1
  shift
  printf '\n== %s\n' "$folder${workspace:+ ($workspace)}: $title" >>"$log"
  status=0
  "$@" >"$scratch/out" 2>"$scratch/err" </dev/null || status=$?
  case $title in *"state pull" | *assume-role) ;; *) cat "$scratch/out" >>"$log" ;; esac
  cat "$scratch/err" >>"$log"
  return "$status"
}

# Runs a step in a shell of its own. In a condition, "set -e" would have no effect inside it.
attempt() {
  set +e
  (
    set -e
    trap 'exit 1' HUP INT TERM # so that the engine can finish first
    "$@"
  )
  case $? in
    0) ;;
    "$STOPPED") : >"$scratch/stopped" ;;
    *) report "STOPPED. A command failed." && : >"$scratch/stopped" ;;
  esac
  set -e
}

has_stopped() { [ -e "$scratch/stopped" ]; }

# The last result of each workspace. It takes the place of an earlier result for its whole root.
print_table() {
  awk -F '\t' '
    !($1 in count) { roots[++root_count] = $1; count[$1] = 0 }
    !(($1, $2) in seen) { seen[$1, $2]; names[$1, ++count[$1]] = $2 }
    $2 != "-" { delete result[$1, "-"] }
    { result[$1, $2] = $3; if (length($1) > a) a = length($1); if (length($2) > b) b = length($2) }
    END {
      row = "%-" (a > 4 ? a : 4) "s  %-" (b > 9 ? b : 9) "s  %s\n"
      printf row, "ROOT", "WORKSPACE", "RESULT"
      for (i = 1; i <= root_count; i++)
        for (j = 1; j <= count[roots[i]]; j++) {
          name = names[roots[i], j]
          if ((roots[i], name) in result) printf row, roots[i], name, result[roots[i], name]
        }
    }' "$scratch/results" | tr '\001-\011\013-\037' '[?*]'
  printf '\n%s\n' "The engines' output is in $log"
}
