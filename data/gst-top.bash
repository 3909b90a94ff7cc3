# shellcheck shell=bash
# Completion for gst-top, which itself says what can come next: see src/app/complete.h.

_gst_top() {
  # shellcheck disable=SC2034 # _init_completion sets all four
  local cur prev words cword
  _init_completion -n =: || return

  local plain=("${words[@]:1:cword-1}" "$cur") program=${words[0]/#\~/$HOME} reply kind kept
  plain=("${plain[@]//[\"\'\\]/}")
  mapfile -t reply < <("$program" --complete "${plain[@]}" 2>/dev/null)
  read -r kind kept <<<"${reply[0]-}"

  if [[ $kind == command ]]; then
    # Counted again in COMP_WORDS, which bash has also split at = and :.
    for ((kept = 1; kept < COMP_CWORD; kept++)); do
      [[ ${COMP_WORDS[kept]} == -- ]] && break
    done
    _command_offset $((kept + 1))
    return
  fi

  local word=${plain[-1]} replaced=${2//\\/} # the end of the word, from an open quote, = or :
  local start=$((${#word} - ${#replaced}))
  local in_pipeline=$((kept > start))
  [[ $kind == files && ${reply[1]-} && $cur == [\"\']* ]] && in_pipeline=1 # its first element
  local unfit= # readline escapes no name inside a quoted pipeline
  ((in_pipeline)) && unfit='*[^[:alnum:]_./~:+,=@%-]*'
  case $kind in
    files) mapfile -t COMPREPLY < <(compgen -f -X "$unfit" -- "${word:kept}") ;;
    folders) mapfile -t COMPREPLY < <(compgen -d -- "${word:kept}") ;;
  esac
  ((${#COMPREPLY[@]} && !in_pipeline)) && compopt -o filenames
  reply=("${reply[@]:1}")
  COMPREPLY+=("${reply[@]%%$'\t'*}")

  [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *= ]] && compopt -o nospace
  if ((kept < start)); then
    COMPREPLY=("${COMPREPLY[@]#"${word:kept:start-kept}"}")
  elif ((in_pipeline && COMP_TYPE != 63)); then # quoted, and not just being listed
    if ((${#COMPREPLY[@]} == 1)); then
      # Readline closes the quote after a lone match, so it gets two that agree up to there.
      [[ -d ${COMPREPLY[0]} ]] && COMPREPLY[0]+=/
      [[ ${COMPREPLY[0]} == *[=/] ]] || COMPREPLY[0]+=' '
      COMPREPLY+=("${COMPREPLY[0]}!")
    fi
    COMPREPLY=("${COMPREPLY[@]/#/"${word:start:kept-start}"}")
  fi
}

complete -F _gst_top gst-top
