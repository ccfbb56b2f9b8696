# shellcheck shell=bash
# Builds the project when it must, and hands the build to the site.

OPERATOR_JAR=$CHECKOUT/target/quarkus-app/quarkus-run.jar

maven() { (cd "$CHECKOUT" && "${WITH_TOOLS[@]}" mvn --batch-mode "$@"); }

build_if_stale() {
  [[ ${SANDBOX_BUILD:-yes} != no ]] || return 0
  local product=$OPERATOR_JAR options=()
  [[ $SANDBOX_KERNEL == host ]] || product=$CHECKOUT/target/release/operator-image.tar options=(-Prelease)
  if [[ -e $product && -z $(find "$CHECKOUT"/{pom.xml,src/main,src/build} -type f -newer "$product" -print -quit) ]]; then
    return 0
  fi
  say "building"
  quietly "$STATE.build.log" maven -Dquick -DskipTests "${options[@]}" package
}

# The site runs copies: a rebuild must not pull files from under a JVM, and the checkout may be unreadable to its accounts.
copy_build() {
  local product
  rm -rf "${STATE:?}"/build/*
  for product in target/{quarkus-app,slipway-init,kubectl-slurm,release/operator-image.tar} crds deploy; do
    [[ ! -e $CHECKOUT/$product ]] || cp -R --preserve=timestamps "$CHECKOUT/$product" "$STATE/build/"
  done
  chmod -R a+rX "$STATE/build"
}

java_home() {
  "${WITH_TOOLS[@]}" "${JAVA_HOME:+$JAVA_HOME/bin/}java" -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p'
}
