# ---- Terragrunt units.

enter_unit() {
  # Terragrunt runs the engine somewhere in its cache, and the check of the new code has to know the data folder.
  case $phase in after | apply) export TF_DATA_DIR="$PWD/.terragrunt-cache/tflift" ;; esac
  logged "terragrunt --version" "$terragrunt" --version || :
  terragrunt_release=$(sed -n 's/^terragrunt version //p' "$scratch/out")
}

check_terragrunt() {
  [ "$terragrunt_release" ] || stop "Cannot run $terragrunt. Name Terragrunt in $1."
  case $terragrunt_release in v0.1[0-8].*) reads=terraform.tfvars ;; *) reads=terragrunt.hcl ;; esac
  [ -f "$reads" ] || stop "Terragrunt $terragrunt_release reads $reads, which is not here. Check the code, and $1."
}

# Left to itself, Terragrunt would run init before each command, and that fails while the state is on the other side.
through_terragrunt() {
  case $terragrunt_release in
    v0.[1-7][0-9].*) TERRAGRUNT_TFPATH=$program TERRAGRUNT_AUTO_INIT=false "$terragrunt" "$@" ;;
    *) TG_TF_PATH=$program "$terragrunt" run --no-auto-init --tf-forward-stdout --no-color --log-format bare -- "$@" ;;
  esac
}

# Terragrunt 0.18 runs no command where init has not got as far as the providers.
pass_for_initialized() { find . -type d -name .terraform -prune -exec sh -c 'mkdir -p "$1/plugins"' sh {} ';'; }

# The cache keeps files that the unit no longer has, which the other engine would refuse.
clear_cache() {
  [ -d .terragrunt-cache ] || return 0
  find .terragrunt-cache -name .terraform -prune -o -name tflift -prune -o -name '*.tfstate' -size +0 -print >"$scratch/found"
  while IFS= read -r cached; do keep "$saved/cache/${cached#.terragrunt-cache/}" <"$cached"; done <"$scratch/found"
  rm -rf .terragrunt-cache
}
