# shellcheck shell=bash
# prepare.sh DIRECTORY PORT, as root on the sandbox's login node. Makes keys and certificates, starts
# an sshd that takes those keys and has a host certificate, and prints each file as "NAME BASE64".
set -euo pipefail
site=/run/site/ssh
mkdir "$1"
cd "$1"
cp "$site"/{usera,host-*} .
key() { ssh-keygen -q -f "$1" -N "$2" "${@:3}" </dev/null; }
key ed25519 '' -t ed25519
key ecdsa '' -t ecdsa
key rsa '' -t rsa -b 2048
key rsa-pem '' -t rsa -b 2048 -m PEM
key locked sesame -t ed25519 -a 2
key locked-pem sesame -t ecdsa -m PEM
cat {ed25519,ecdsa,rsa,rsa-pem,locked,locked-pem}.pub "$site/usera.pub" >authorized
cp ed25519.pub expired.pub
ssh-keygen -q -s "$site/user-ca" -I test -n userb -V -5m:+1h {ed25519,ecdsa,rsa}.pub
ssh-keygen -q -s "$site/user-ca" -I test -n userb -V -2h:-1h expired.pub
ssh-keygen -q -s ecdsa -h -I test -n login host-ed25519.pub
ssh-keygen -l -f "$site/host-ed25519.pub" | cut -d ' ' -f 2 >fingerprint
cp /etc/ssh/ssh_known_hosts hashed
ssh-keygen -q -H -f hashed >/dev/null 2>&1
chmod 755 . && chmod 644 authorized
/usr/sbin/sshd -f /dev/null -p "$2" -h "$1/host-ed25519" -o "HostCertificate=$1/host-ed25519-cert.pub" \
  -o "AuthorizedKeysFile=$1/authorized" -o StrictModes=no -o "PidFile=$1/pid" -o PasswordAuthentication=no \
  -o KbdInteractiveAuthentication=no </dev/null >/dev/null 2>&1
until [[ -s pid ]]; do sleep 0.1; done
for file in *; do echo "$file $(base64 -w 0 "$file")"; done
