# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# Asks a registry which digest a tag stands for. No runtime can be asked that without a pull.
# Credentials reach curl on its standard input, since other users can see its arguments.

manifest_types=application/vnd.oci.image.index.v1+json,application/vnd.oci.image.manifest.v1+json
manifest_types+=,application/vnd.docker.distribution.manifest.list.v2+json,application/vnd.docker.distribution.manifest.v2+json

# Sets `basic` to the base64 of USER:PASSWORD, and those two, if the job has a pull secret.
read_credentials() {
  local pair
  basic='' registry_user='' registry_password=''
  [[ -e $auth_file && $(<"$auth_file") =~ \"auth\":\"([^\"]+)\" ]] || return 0
  basic=${BASH_REMATCH[1]}
  pair=$(base64 --decode <<<"$basic")
  registry_user=${pair%%:*} registry_password=${pair#*:}
}

# ask_registry AUTHORIZATION CURL_ARGUMENT...: curl tries again while it is away or busy, and heeds Retry-After.
ask_registry() {
  curl --disable --silent --show-error --location --proto =https --proto-redir =https \
    --connect-timeout 20 --max-time 120 --retry 4 --retry-connrefused --retry-max-time 120 --config - "${@:2}" \
    < <([[ -z $1 ]] || printf 'header = "Authorization: %s"\n' "$1")
}

# ask_for_manifest AUTHORIZATION: sets `answer` to the headers, or to curl's complaint, and `status`.
ask_for_manifest() {
  answer=$(ask_registry "$1" --head --header "Accept: $manifest_types" --write-out '%{http_code}' \
    "https://$registry_host/v2/$repository/manifests/$tag" 2>&1)
  status=${answer: -3}
}

# Prints what to send in answer to the registry's challenge. Fails if whoever gives out tokens is away or busy.
authorization() {
  local realm service='' token
  if [[ $answer =~ [Bb]earer\ [^$'\n']*realm=\"([^\"]+)\" ]]; then
    realm=${BASH_REMATCH[1]}
    [[ $answer =~ service=\"([^\"]+)\" ]] && service=${BASH_REMATCH[1]}
    token=$(ask_registry "${basic:+Basic $basic}" --get --data-urlencode "service=$service" \
      --data-urlencode "scope=repository:$repository:pull" --write-out '%{http_code}' --url "$realm")
    [[ ${token: -3} =~ ^(000|408|429|5..)$ ]] && return 1
    [[ ! $token =~ \"(access_)?token\"\ *:\ *\"([^\"\\]+)\" ]] || echo "Bearer ${BASH_REMATCH[2]}"
  elif [[ $basic ]]; then
    echo "Basic $basic"
  fi
}

# Sets `digest`. Ends the job if the registry refuses, and returns 1 with `trouble` set if it is away.
resolve_tag() {
  local answer status authorized
  ask_for_manifest ''
  if [[ $status == 401 ]]; then
    authorized=$(authorization) || { trouble="it hands out no token at present" && return 1; }
    ask_for_manifest "$authorized"
  fi
  case $status in
    200)
      [[ ${answer,,} =~ docker-content-digest:\ *(sha256:[0-9a-f]{64}) ]] || fail "$registry gives no digest for the image $image"
      digest=${BASH_REMATCH[1]}
      ;;
    401 | 403) fail "$registry refuses access to the image $image (HTTP $status); check its name and imagePullSecrets" ;;
    404) fail "the image $image does not exist" ;;
    000) trouble=${answer%%$'\n'*} && return 1 ;;
    *) trouble="HTTP $status" && return 1 ;;
  esac
}
