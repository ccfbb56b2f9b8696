# As at a real site, a login takes seconds, talks, and loads modules.
sleep 2
echo 'Your home is at 81% of its quota.'
. /usr/share/modules/init/bash
module use /etc/modulefiles
module load toolchain
