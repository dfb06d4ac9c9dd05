# shellcheck shell=bash
debian_packages checkstyle gfortran libcrypto++-dev mono-mcs python3-venv
command -v go >/dev/null || debian_packages golang-go
command -v javac >/dev/null || debian_packages default-jdk-headless
command -v mvn >/dev/null || debian_packages maven

# The packages that people add to Java and to Go. Python's are below.
for artifact in org.bouncycastle:bcprov-jdk18on:1.87 org.conscrypt:conscrypt-openjdk-uber:2.10.0; do
    IFS=: read -r group name version <<<"$artifact"
    [ -f "$HOME/.m2/repository/${group//.//}/$name/$version/$name-$version.jar" ] ||
        mvn --quiet --batch-mode dependency:get -Dtransitive=false -Dartifact="$artifact"
done
GO_MODULES=(golang.org/x/crypto@v0.62.0 golang.org/x/sys@v0.51.0)
go mod download "${GO_MODULES[@]}"

conda_environment dotnet 'dotnet-sdk=8.0'
export DOTNET_ROOT="$TOOLS/dotnet/lib/dotnet"

[ -x "$TOOLS/python-lint/bin/pip" ] || python3 -m venv "$TOOLS/python-lint"
"$TOOLS/python-lint/bin/pip" install --quiet --disable-pip-version-check mypy==2.5.0 ruff==0.17.8 \
    bcrypt==5.1.0 blake3==1.0.12 cryptography==48.0.0 pycryptodome==4.8.1 pynacl==1.6.2
python3 -E -c 'import bcrypt, blake3, Crypto, cryptography, nacl' 2>/dev/null || export PATH="$TOOLS/python-lint/bin:$PATH"
