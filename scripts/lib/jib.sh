# shellcheck shell=bash disable=SC2154 # scripts/images sets the variables.
# Lays programs over the base image with Jib, all in one run of Maven.

# The jars of others that every program has. As a layer of their own they are compressed, pushed and pulled once.
lay_out_common_layer() {
  local folder=$work/common/opt/merapi/lib jar name
  mkdir -p "$folder"
  for jar in target/programs/extender/lib/*; do
    [[ ${jar##*/} != merapi-* ]] || continue
    for name in "${all[@]}"; do
      [[ -e target/programs/$name/lib/${jar##*/} ]] || continue 2
    done
    cp -p "$jar" "$folder"
  done
}

# Lays out a program as the other layers that images/pom.xml names, and a Maven module for it.
lay_out_program() {
  local name=$1 home=target/programs/$1 layers=$work/$1 file
  mkdir -p "$layers/"{libraries/opt/merapi/lib,merapi/opt/merapi/lib,target/classes} # Jib wants the last, though empty.
  for file in "$home"/lib/*; do
    if [[ ${file##*/} == merapi-* ]]; then
      cp "$file" "$layers/merapi/opt/merapi/lib"
    elif [[ ! -e $work/common/opt/merapi/lib/${file##*/} ]]; then
      cp "$file" "$layers/libraries/opt/merapi/lib"
    fi
  done
  cp "$home/jvm.options" "$layers/merapi/opt/merapi"
  for file in "${@:2}"; do
    if [[ $file == *.so ]]; then
      install -D --target-directory "$layers/merapi/usr/local/lib/merapi" "$file"
    else
      install -D --target-directory "$layers/merapi/bin" "$file"
    fi
  done
  cat >"$layers/pom.xml" <<XML
<project>
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.merapi</groupId><artifactId>merapi-images</artifactId><version>$(merapi_version)</version>
    <relativePath>$(realpath --relative-to "$layers" images/pom.xml)</relativePath>
  </parent>
  <artifactId>$name</artifactId>
  <properties><program.main>$(<"$home/main-class")</program.main></properties>
</project>
XML
}

# Runs a goal of Jib for the programs named after it, which have been laid out.
run_jib() {
  local reason
  cat >"$work/pom.xml" <<XML
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.merapi</groupId><artifactId>programs</artifactId><version>0</version><packaging>pom</packaging>
  <modules>$(printf '<module>%s</module>' "${@:2}")</modules>
</project>
XML
  scripts/maven --quiet --file "$work/pom.xml" --projects "$(IFS=, && echo "${*:2}")" "-Dregistry=${registry:-merapi}" "-Dtag=$tag" \
    "-Darchitecture=$architecture" "-Dcommon.layer=$root/$work/common" "-Djib.applicationCache=$root/$work/cache" \
    -Djib.disableUpdateChecks=true "-Djib.allowInsecureRegistries=$insecure" "jib:$1" >"$images/jib.log" 2>&1 && return
  reason=$(sed -nE 's/ -> .Help.*//; s/: Build image failed, .* for help//; s/.*Failed to execute goal .* on project //p' "$images/jib.log")
  [[ $reason != *'Failed to verify'* ]] || reason+=" Have Java trust its certificate, or give --insecure."
  fail "${reason:-Jib failed} (see $images/jib.log)"
}
