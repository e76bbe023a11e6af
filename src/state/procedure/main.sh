# ---- Running a phase.

load_root() {
  workspace='' init_option='' old_release='' old_engine=terraform
  is_unit='' is_only_for_rollback='' upgrades='' interim='' has_later_steps='' is_looking=''
  variable_files() { :; }
  needed_by_readers() { :; }
  on_old_code() { :; }
  on_new_engine() { :; }
  on_new_code() { :; }
  "$1"
  notes=$scratch/$1 saved=$backups/$place saved_by_0_1=${backups_of_0_1:+$backups_of_0_1/$place}
  saved=${saved%/.}
}

is_chosen() { folder=$1 awk '$0 == ENVIRON["folder"] { found = 1 } END { exit !found }' "$scratch/chosen"; }

# Runs a step in each chosen root. After a stop, a check will "continue", and a write will "halt".
in_each_root() {
  on_stop=$1
  shift
  for root in $chosen; do
    if [ "$on_stop" = halt ] && has_stopped; then break; fi
    load_root "$root"
    [ ! -t 2 ] || printf '%s\n' "$folder: $*" | sed 's/in_each_workspace //; s/_/ /g' >&2
    attempt in_root "$@"
  done
}

in_root() {
  case $phase in
    before | rollback) program=${TFLIFT_OLD:-$old_engine} terragrunt=${TFLIFT_OLD_TERRAGRUNT:-terragrunt} ;;
    *) program=${TFLIFT_NEW:-$new_engine} terragrunt=${TFLIFT_NEW_TERRAGRUNT:-terragrunt} ;;
  esac
  program=$(program_path "$program") terragrunt=$(program_path "$terragrunt")
  cd "./$folder" || stop "Run this script in the folder where it was made."
  [ -z "$is_unit" ] || enter_unit
  known_workspace=$(backed_up_workspaces | sed -n 1p)
  if [ "$backend" != none ] || [ "$is_unit" ] || [ -s terraform.tfstate ] || [ -d terraform.tfstate.d ]; then "$@"; else report "no state"; fi
}

finish_if_stopped() { ! has_stopped || finish "" "$1"; }

finish() {
  print_table
  contents "$scratch/advice"
  if has_stopped; then printf '%s\n' "Stopped.${2:+ $2}" && exit 1; fi
  printf '%s\n' "Done. $1"
}

absolute() { case $1 in /*) printf '%s\n' "$1" ;; *) printf '%s\n' "$PWD/$1" ;; esac; }
program_path() { case $1 in */*) absolute "$1" ;; *) printf '%s\n' "$1" ;; esac; }

phase=${1:-}
case $phase in
  before | after | apply | rollback) shift ;;
  *) printf '%s\n' "Usage: sh $0 before|after|apply|rollback [ROOT...]" >&2 && exit 2 ;;
esac

STOPPED=3 script=$(contents "$0" | cksum)
if [ -n "${TFLIFT_BACKUPS:-}" ]; then
  backups=$(absolute "$TFLIFT_BACKUPS") backups_of_0_1=
else
  backups_of_0_1=$HOME/tflift-backups/$repository_name
  backups=$backups_of_0_1-$(cd "./$repository" && pwd -P | cksum | cut -d ' ' -f 1)
fi
scratch=$(mktemp -d)
state=$scratch/state log=$backups/$phase.log
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

: >"$scratch/chosen"
chosen='' needs_interim_code=''
for root in $roots; do
  load_root "$root"
  is_named=$(($# == 0))
  for name; do [ "${name%/}" != "$folder" ] || is_named=1; done
  [ "$is_named" = 1 ] || continue
  if [ "$is_only_for_rollback" ] && [ "$phase" != rollback ]; then
    report 'left out: only "rollback" takes it' && continue
  fi
  chosen="$chosen $root" needs_interim_code=$needs_interim_code$interim
  printf '%s\n' "$folder" >>"$scratch/chosen"
  report "not reached"
done
for name; do
  is_chosen "${name%/}" || { printf '%s\n' "This phase takes no root named $name." >&2 && exit 2; }
done

(umask 077 && mkdir -p "$backups" && printf '\n==== %s, %s\n' "$phase" "$(date)" >>"$log")
"$phase"
