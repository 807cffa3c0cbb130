"""Runs `terrabake deploy` against the stand-in portal. Every address here is on loopback."""
import base64
import hashlib
import os
import pathlib
import pty
import random
import socket
import subprocess
import tempfile
import termios
import time
import unittest
import zipfile

from PIL import Image

from portal import PASSWORD, USER, VIEWER, Portal

PROGRAM = os.environ["TERRABAKE"]
UNDER_WINE = PROGRAM.endswith(".exe")
COMMAND = ["wine", PROGRAM] if UNDER_WINE else [PROGRAM]
SCRATCH = tempfile.TemporaryDirectory()
FOLDER = pathlib.Path(SCRATCH.name)
TERRAIN = FOLDER / "höhe 1&2.tbk"
DEVICE_PEM = FOLDER / "device.pem"
PACKAGE = FOLDER / "viewer 1+.msix"


def openssl(arguments):
    return subprocess.run(["openssl", *arguments.split()], cwd=FOLDER, check=True, capture_output=True).stdout


def setUpModule():
    Image.frombytes("L", (32, 32), random.Random(1).randbytes(32 * 32)).save(FOLDER / "hill.png")
    bake(TERRAIN, "--grass", "off")
    # As on a HoloLens: a root of the device's own, handed out as DER, signs the portal's certificate.
    new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    for root in ("root", "stranger"):
        openssl(f"{new} -subj /CN={root} -keyout {root}.key -out {root}.pem")
    openssl("x509 -in root.pem -outform der -out root.cer")
    for name, address in (("device", "IP:127.0.0.1"), ("moved", "IP:127.0.0.2")):
        (FOLDER / f"{name}.pem").write_bytes(openssl(
            f"{new} -subj /CN=portal -CA root.pem -CAkey root.key -addext subjectAltName={address} -keyout -"))
    make_package(PACKAGE, "terrabake.viewer", "1.0.0.0")


def tearDownModule():
    SCRATCH.cleanup()


def bake(output, *flags):
    subprocess.run([*COMMAND, "bake", FOLDER / "hill.png", "-o", output, "--maps", "off", "--quiet", *flags],
                   check=True, capture_output=True)


def make_package(path, name, version, needs=(), program=b"the app"):
    """As Microsoft's tools write one: ZIP64, with a byte-order mark, and attributes that end in the names we want."""
    dependencies = "".join(f'<PackageDependency Name="{need}" MinVersion="14.0.24217.0"/>' for need in needs)
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("program.exe", program)
        with package.open("AppxManifest.xml", "w", force_zip64=True) as manifest:
            manifest.write(f"""\ufeff<Package xmlns="http://schemas.microsoft.com/appx/manifest/foundation/windows10">
                <Identity Publisher="CN=Name='x'" OldVersion="99.0.0.0"\r\n\tName = '{name}' Version="{version}"
                    ProcessorArchitecture="arm64"/><Dependencies>{dependencies}</Dependencies></Package>""".encode())
    return path


def key_of(certificate):
    public_key = openssl(f"pkey -in {certificate} -pubout -outform der")
    return "sha256//" + base64.b64encode(hashlib.sha256(public_key).digest()).decode()


def environment(password):
    variables = {name: value for name, value in os.environ.items()
                 if name != "TERRABAKE_DEVICE_PASSWORD" and not name.lower().endswith("_proxy")}
    return variables if password is None else {**variables, "TERRABAKE_DEVICE_PASSWORD": password}


class DeployTest(unittest.TestCase):
    def portal(self, **settings):
        portal = Portal(**settings)
        self.addCleanup(portal.close)
        return portal

    def deploy(self, device, *flags, terrain=TERRAIN, password=PASSWORD, variables=None):
        result = subprocess.run([*COMMAND, "deploy", terrain, "--device", device, "--user", USER, *flags],
                                env={**environment(password), **(variables or {})}, stdin=subprocess.DEVNULL,
                                capture_output=True, text=True, timeout=60)
        self.assertNotIn(password or PASSWORD, result.stdout + result.stderr)
        return result

    def assert_delivered(self, result, portal):
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(portal.files, {TERRAIN.name: TERRAIN.read_bytes()})
        self.assertEqual(portal.launched, [VIEWER])

    def assert_refused(self, result, *phrases, status=1):
        self.assertEqual((result.returncode, result.stdout, result.stderr.count("\n")), (status, "", 1), result.stderr)
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)


class Delivering(DeployTest):
    def test_uploads_then_launches_over_http(self):
        portal = self.portal()
        result = self.deploy(portal.url)
        self.assert_delivered(result, portal)
        self.assertEqual(portal.requests[-2:], ["POST /api/filesystem/apps/file", "POST /api/taskmanager/app"])
        self.assertIn(VIEWER, result.stdout)
        self.assertEqual(result.stderr, "")

    def test_quiet_prints_nothing(self):
        portal = self.portal()
        result = self.deploy(portal.url, "--quiet")
        self.assert_delivered(result, portal)
        self.assertEqual(result.stdout + result.stderr, "")

    def test_picks_the_newest_version_by_number(self):
        newest = VIEWER.replace("1.0.0.0", "1.10.0.0")
        portal = self.portal(packages=[VIEWER, newest, VIEWER.replace("1.0.0.0", "1.9.0.0")])
        self.deploy(portal.url)
        self.assertEqual(portal.launched, [newest])

    def test_ignores_a_proxy_in_the_environment(self):
        portal, proxy = self.portal(), self.portal()
        self.assert_delivered(self.deploy(portal.url, variables={"http_proxy": proxy.url}), portal)
        self.assertEqual(proxy.requests, [])

    def test_warns_past_the_triangle_budget(self):
        heavy = FOLDER / "heavy.tbk"
        bake(heavy, "--mesh", "grid", "--resolution", "2.3", "--grass", "off")
        result = self.deploy(self.portal().url, terrain=heavy)
        self.assertEqual(result.returncode, 0)
        self.assertIn(f"{2 * 230 * 230:,} triangles", result.stderr)

    def test_at_a_terminal_it_asks_for_the_password_without_echo_and_shows_progress(self):
        portal = self.portal()
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        command = [*COMMAND, "deploy", TERRAIN, "--device", portal.url, "--user", USER]
        with subprocess.Popen(command, env={**environment(None), "TERM": "xterm"}, stdin=terminal, stdout=terminal,
                              stderr=terminal) as program:
            os.close(terminal)
            shown = b""
            while b"Password" not in shown:
                shown += os.read(keyboard, 4096)
            # Wine's console takes the terminal over only when the reading starts.
            while UNDER_WINE and termios.tcgetattr(keyboard)[3] & termios.ICANON:
                time.sleep(0.01)
            os.write(keyboard, PASSWORD.encode() + b"\r")
            while b"launched" not in shown:
                shown += os.read(keyboard, 4096)
        self.assertEqual((program.returncode, portal.launched), (0, [VIEWER]))
        self.assertNotIn(PASSWORD.encode(), shown)
        self.assertRegex(shown, rb"upload [^\r]*\d%")

    @unittest.skipIf(UNDER_WINE, "terrabake.exe has libcurl inside it")
    def test_other_commands_do_not_load_libcurl(self):
        loaded = subprocess.run([*COMMAND, "info", TERRAIN], env={**os.environ, "LD_DEBUG": "libs"},
                                capture_output=True, text=True, check=True).stderr
        self.assertIn("libc.so", loaded)
        self.assertNotIn("libcurl", loaded)


class Installing(DeployTest):
    RUNTIME, OTHER = "Microsoft.VCLibs.140.00", "Microsoft.Other"

    def package_folder(self):
        folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        make_package(folder / "Dependencies/arm64/VCLibs.appx", self.RUNTIME, "14.0.27323.0")
        make_package(folder / "Dependencies/arm64/Other.appx", self.OTHER, "15.0.0.0")
        return make_package(folder / PACKAGE.name, "terrabake.viewer", "1.0.0.0", [self.RUNTIME, self.OTHER])

    def test_sends_the_package_with_what_lies_beside_it(self):
        package = self.package_folder()
        make_package(package.parent / "Dependencies/x64/Unwanted.appx", "Unwanted", "1.0.0.0")
        for name in ("viewer 1+.cer", "unrelated.cer"):
            package.with_name(name).write_text(name)
        portal = self.portal(packages=[])
        self.assert_delivered(self.deploy(portal.url, "--install", package), portal)
        sent = [package, package.with_suffix(".cer"), *package.parent.glob("Dependencies/arm64/*")]
        self.assertEqual(portal.package_parts, {file.name: file.read_bytes() for file in sent})

    def test_sends_no_dependency_that_the_device_has_as_new(self):
        package = self.package_folder()
        needed, both = ["Other.appx", package.name], ["Other.appx", "VCLibs.appx", package.name]
        for present, fault, installs in (("14.0.100000.0_arm64", None, [needed]),
                                         ("14.0.27323.0_arm64", None, [needed]),
                                         ("14.0.9999.0_arm64", None, [both]),
                                         ("14.0.30704.0_arm", None, [both]),
                                         ("14.0.30704.0_arm64", "hidden frameworks", [both, needed])):
            with self.subTest(present=present, fault=fault):
                portal = self.portal(packages=[f"{self.RUNTIME}_{present}__8h2k1q0zt5x7e"], fault=fault)
                self.assert_delivered(self.deploy(portal.url, "--install", package), portal)
                self.assertEqual(portal.installs, installs)

    def test_a_rebuilt_app_needs_a_later_version_and_the_advice_says_so(self):
        portal = self.portal()
        for version in ("1.0.0.0", "0.9.0.0"):
            rebuilt = make_package(FOLDER / "rebuilt.msix", "terrabake.viewer", version, program=b"anew")
            result = self.deploy(portal.url, "--install", rebuilt)
            self.assert_refused(result, "later version", "uninstall")
            self.assertNotRegex(result.stderr, r"sign|\.cer")
        make_package(rebuilt, "terrabake.viewer", "1.0.2552.20000", program=b"anew")
        self.assertEqual(self.deploy(portal.url, "--install", rebuilt).returncode, 0)
        self.assertEqual(portal.launched, [VIEWER.replace("1.0.0.0", "1.0.2552.20000")])

    def test_failures_give_their_cause_and_upload_nothing(self):
        alone = make_package(FOLDER / "alone.msix", "terrabake.viewer", "1.0.0.0", [self.RUNTIME])
        for fault, package, phrase in (("bad signature", PACKAGE, "must be digitally signed"),
                                       ("unknown signer", PACKAGE, "add the .cer"),
                                       (None, alone, "keep the Dependencies folder"),
                                       (None, make_package(FOLDER / "other.appx", "other", "1.0.0.0"),
                                        "not the terrabake viewer")):
            with self.subTest(phrase):
                portal = self.portal(packages=[], fault=fault)
                self.assert_refused(self.deploy(portal.url, "--install", package), phrase)
                self.assertEqual(portal.files, {})

    def test_gives_up_on_an_installation_that_never_ends(self):
        portal = self.portal(packages=[], fault="endless install")
        result = self.deploy(portal.url, "--install", PACKAGE, "--timeout", "0.2")
        self.assert_refused(result)
        # On a busy machine, one poll may outlast so short a timeout first.
        self.assertRegex(result.stderr, "still not installed after 3 s|no answer for 0.2 s")
        self.assertEqual(portal.files, {})

    def test_a_wrong_package_is_refused_before_connecting(self):
        portal = self.portal()
        self.assert_refused(self.deploy(portal.url, "--install", TERRAIN), "not an app package")
        self.assert_refused(self.deploy(portal.url, "--install", FOLDER / "missing.msix"), "missing.msix")
        self.assertEqual(portal.requests, [])


class Trusting(DeployTest):
    def test_each_way_of_trusting_works_with_a_bare_name(self):
        for flags in (["--ca-cert", FOLDER / "root.cer"], ["--ca-cert", FOLDER / "root.pem"],
                      ["--pin", key_of("device.pem")], ["--insecure"]):
            with self.subTest(flags):
                portal = self.portal(certificate=DEVICE_PEM)
                self.assert_delivered(self.deploy(portal.host, *flags), portal)

    def test_an_untrusted_device_gets_no_request_and_its_key_is_shown(self):
        for certificate, flags in (("device.pem", []), ("device.pem", ["--ca-cert", FOLDER / "stranger.pem"]),
                                   ("device.pem", ["--pin", key_of("moved.pem")]),
                                   ("moved.pem", ["--ca-cert", FOLDER / "root.cer"])):
            with self.subTest(certificate=certificate, flags=flags):
                portal = self.portal(certificate=FOLDER / certificate)
                self.assert_refused(self.deploy(portal.host, *flags), "certificate", f"--pin {key_of(certificate)}")
                self.assertEqual(portal.requests, [])

    def test_a_file_that_is_no_certificate_is_named(self):
        cut = FOLDER / "cut.cer"
        cut.write_bytes((FOLDER / "root.cer").read_bytes()[:100])
        portal = self.portal(certificate=DEVICE_PEM)
        for file in (PACKAGE, cut):
            self.assert_refused(self.deploy(portal.host, "--ca-cert", file), file.name, "download it")

    def test_follows_no_redirect(self):
        elsewhere = self.portal()
        self.assert_refused(self.deploy(self.portal(redirect=elsewhere.url).url), "redirects to " + elsewhere.url)
        self.assertEqual(elsewhere.requests, [])

    def test_https_to_a_plain_port_suggests_http(self):
        self.assert_refused(self.deploy(self.portal().host, "--timeout", "1"), "http://127.0.0.1:10080")


class Failing(DeployTest):
    def test_unreachable(self):
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            self.assert_refused(self.deploy(f"127.0.0.1:{closed.getsockname()[1]}"), "cannot reach", "Device Portal")

    def test_wrong_password(self):
        portal = self.portal()
        self.assert_refused(self.deploy(portal.url, password="hunter2"), "wrong user or password")
        self.assertEqual(len(portal.requests), 1)

    def test_no_password_and_no_terminal(self):
        self.assert_refused(self.deploy(self.portal().url, password=None), "TERRABAKE_DEVICE_PASSWORD")

    def test_viewer_not_installed(self):
        self.assert_refused(self.deploy(self.portal(packages=[]).url), "not installed", "--install")

    def test_each_fault_of_the_device_gives_its_remedy_and_launches_nothing(self):
        for fault, flags, phrases in (("cut", [], ["was cut", "deploy again"]),
                                      ("stall", ["--timeout", "0.9"], ["no answer for 0.9 s"]),
                                      ("silent", ["--timeout", "0.9"], ["no answer for 0.9 s", "wake"]),
                                      ("full", [], ["not enough space"]),
                                      ("locked", [], ["Start menu"]),
                                      ("no portal", [], ["is a HoloLens's Device Portal"])):
            with self.subTest(fault):
                portal = self.portal(fault=fault)
                self.assert_refused(self.deploy(portal.url, *flags), *phrases)
                self.assertEqual(portal.launched, [])

    def test_a_damaged_terrain_is_never_sent(self):
        damaged = FOLDER / "damaged.tbk"
        damaged.write_bytes(TERRAIN.read_bytes()[:-1])
        portal = self.portal()
        self.assert_refused(self.deploy(portal.url, terrain=damaged), "damaged.tbk")
        self.assertEqual(portal.requests, [])

    def test_bad_usage(self):
        portal = self.portal()
        for flags in (["--insecure", "--ca-cert", DEVICE_PEM], ["--pin", "abc"], ["--timeout", "0"]):
            with self.subTest(flags):
                self.assert_refused(self.deploy(portal.url, *flags), flags[0], status=2)
        self.assertEqual(subprocess.run([*COMMAND, "deploy", TERRAIN], capture_output=True).returncode, 2)
        self.assertEqual(portal.requests, [])


if __name__ == "__main__":
    unittest.main()
