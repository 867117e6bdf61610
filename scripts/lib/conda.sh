# shellcheck shell=bash disable=SC2154 # common.sh sets the folder of the tools.

# Installs packages of conda-forge into FOLDER, unless that is done. WHAT names them to the user.
# Usage: install_from_conda FOLDER WHAT [OPTION|PACKAGE]...
install_from_conda() (
  local folder=$1 what=$2 installer
  [[ -e $folder/.installed ]] && return # Without waiting for the installation of some other tool.
  lock "$tools/lock"
  [[ -e $folder/.installed ]] && return
  for installer in micromamba mamba conda; do
    has "$installer" || continue
    say "Installing $what with $installer"
    rm -rf "$folder"
    "$installer" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${@:3}" >&2 </dev/null
    touch "$folder/.installed"
    return
  done
  fail "cannot install $what from conda-forge, as none of micromamba, mamba and conda is on the PATH." \
    "Install one. scripts/build builds the Java programs alone."
)

# Points LINK at FOLDER, without disturbing a compiler that is reading through it.
link_folder() {
  [[ $2 -ef $1 ]] || ln -sfn "$1" "$2"
}
