#compdef gst-top
# Completion for gst-top, which itself says what can come next: see src/app/complete.h.

local -a reply choices ending
local kind kept result=1 word=${(Q)PREFIX}
reply=("${(@f)$(${(Q)~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$word" 2>/dev/null)}")
kind=${reply[1]% *} kept=${reply[1]#* }

if [[ $kind == command ]]; then
  shift $((kept + 1)) words
  ((CURRENT -= kept + 1))
  _normal
  return
fi

((kept)) && compset -P "*${(b)word[kept]}"
# A quoted pipeline goes on after this word, so its quote stays open.
[[ -n $compstate[quote] && ($word[1,kept] == *[[:space:]!]* || $kind,$reply[2] == files,?*) ]] && ending=(-S ' ')
choices=("${(@)${(@)${(@)reply[2,-1]//:/\\:}/$'\t'/:}%:}")
[[ $choices[1] == [^:]#=:* ]] && ending=(-S '')

_describe -t choices choice choices "${ending[@]}" && result=0
case $kind,$#ending in
  files,0) _files && result=0 ;;
  files,*) _alternative 'folders:folder:_path_files -/' 'files:file:_path_files -g "*(-^/)" -S " "' && result=0 ;;
  folders,*) _files -/ && result=0 ;;
esac
return result
