#compdef krnopt
local -a offers
offers=(${(f)"$(${words[1]} complete -- "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
offers=(${${offers%$'\t'}/$'\t'/:})
if ((${#offers})); then _describe krnopt offers; else _files; fi
