"""A real Kerberos realm on loopback: MIT's KDC, on LDAP so that it does constrained delegation."""

import gzip
import os
import socket
import subprocess
from pathlib import Path
from urllib.parse import quote

from protocol.shops import wait_until
from support.gateway import require_program

NAME = "SCD.TEST"
PASSWORD = "Test-only-1"
SUFFIX, ADMIN = "dc=scd", "cn=admin,dc=scd"
SCHEMA = Path("/usr/share/doc/krb5-kdc-ldap/kerberos.schema.gz")

SLAPD = """
include /etc/ldap/schema/core.schema
include {folder}/kerberos.schema
modulepath /usr/lib/ldap
moduleload back_mdb
database mdb
dbnosync
directory {folder}
suffix {suffix}
rootdn {admin}
rootpw {password}
"""
KRB5 = """
[libdefaults]
default_realm = {name}
dns_lookup_kdc = false
dns_canonicalize_hostname = false
rdns = false
# As Windows does, forward a ticket only to a service that is trusted with one.
enforce_ok_as_delegate = true
qualify_shortname = ""
udp_preference_limit = 1
[realms]
{name} = {{
  kdc = 127.0.0.1:{port}
  kdc_listen = ""
  kdc_tcp_listen = 127.0.0.1:{port}
  key_stash_file = {folder}/stash
}}
[dbmodules]
{name} = {{
  db_library = kldap
  ldap_servers = {directory}
  ldap_kerberos_container_dn = cn=kerberos,{suffix}
  ldap_kdc_dn = {admin}
  ldap_kadmind_dn = {admin}
  ldap_service_password_file = {folder}/ldap-password
}}
[logging]
kdc = FILE:{folder}/kdc.log
"""


PORTS_GIVEN = set()


def free_port():
    """Never the same one twice, since a port is part of a service's name in the realm."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        if port not in PORTS_GIVEN:
            PORTS_GIVEN.add(port)
            return port


def listens(family, address):
    with socket.socket(family) as probe:
        return probe.connect_ex(address) == 0


class Realm:
    """`running` is an ExitStack, which stops the servers. `env` makes a program a member of the realm."""

    def __init__(self, folder, running):
        self.folder, self.running = folder, running
        self.directory = "ldapi://" + quote(f"{folder}/s", safe="")
        self.env = {"KRB5_CONFIG": f"{folder}/krb5.conf", "KRB5_KDC_PROFILE": f"{folder}/krb5.conf"}
        self.env |= {"KRB5RCACHEDIR": str(folder), "KRB5CCNAME": f"FILE:{folder}/nobody"}
        port = free_port()
        facts = {"folder": folder, "name": NAME, "suffix": SUFFIX, "admin": ADMIN, "password": PASSWORD}
        require_program("slapd")
        require_program("kdb5_ldap_util")
        (folder / "kerberos.schema").write_bytes(gzip.decompress(SCHEMA.read_bytes()))
        (folder / "slapd.conf").write_text(SLAPD.format(**facts))
        (folder / "krb5.conf").write_text(KRB5.format(**facts, port=port, directory=self.directory))
        (folder / "ldap-password").write_text(f"{ADMIN}#{{HEX}}{PASSWORD.encode().hex()}\n")

        self._start("slapd", "-d0", "-f", folder / "slapd.conf", "-h", self.directory)
        wait_until(lambda: listens(socket.AF_UNIX, f"{folder}/s"), "the directory")
        self._change(f"dn: {SUFFIX}\nchangetype: add\nobjectClass: dcObject\nobjectClass: organization\no: scd")
        self._run("kdb5_ldap_util", "-D", ADMIN, "-w", PASSWORD, "create", "-s", "-P", PASSWORD)
        self._start("krb5kdc", "-n")
        wait_until(lambda: listens(socket.AF_INET, ("127.0.0.1", port)), "the KDC")

    def _start(self, program, *arguments):
        server = subprocess.Popen([require_program(program), *arguments], env={**os.environ, **self.env})
        self.running.enter_context(server)
        self.running.callback(server.kill)

    def _run(self, program, *arguments, stdin=""):
        command = [require_program(program), *arguments]
        result = subprocess.run(command, env={**os.environ, **self.env}, input=stdin, capture_output=True, text=True)
        assert result.returncode == 0, result

    def _change(self, ldif):
        self._run("ldapmodify", "-x", "-H", self.directory, "-D", ADMIN, "-w", PASSWORD, stdin=ldif + "\n")

    def admin(self, *command):
        self._run("kadmin.local", *command)

    def add(self, name, *options, password=PASSWORD):
        self.admin("addprinc", "-pw", password, *options, name)

    def keytab(self, *names):
        """A new file with the keys of these principals."""
        path = self.folder / f"{os.urandom(6).hex()}.keytab"
        self.admin("ktadd", "-norandkey", "-k", path, *names)
        return str(path)

    def trust(self, service, target):
        """Let `service` act as its callers towards `target`."""
        self._add_to(service, "krbAllowedToDelegateTo", target)

    def account_keytab(self, account, *services):
        """As in Active Directory, the service names become other names of one account, and share its key."""
        self._add_to(account, "krbCanonicalName", f"{account}@{NAME}")
        for service in services:
            self._add_to(account, "krbPrincipalName", f"{service}@{NAME}")
        path = self.folder / f"{account}.keytab"
        key = f"-k 1 -e aes256-cts-hmac-sha1-96 -s {NAME}{account}\n{PASSWORD}\n"
        self._run(
            "ktutil",
            stdin="".join(f"addent -password -p {name} {key}" for name in [account, *services]) + f"wkt {path}\n",
        )
        return str(path)

    def _add_to(self, name, attribute, value):
        entry = f"krbPrincipalName={name}@{NAME},cn={NAME},cn=kerberos,{SUFFIX}"
        self._change(f"dn: {entry}\nchangetype: modify\nadd: {attribute}\n{attribute}: {value}")

    def kinit(self, name, forwardable=True):
        """The variables of a program that this user runs."""
        cache = f"FILE:{self.folder}/{os.urandom(6).hex()}.cache"
        self._run("kinit", "-f" if forwardable else "-F", "-c", cache, name, stdin=PASSWORD + "\n")
        return {**self.env, "KRB5CCNAME": cache}
