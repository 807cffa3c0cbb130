"""A stand-in for the Windows Device Portal on loopback. It refuses whatever breaks the documented rules."""
import base64
import email.parser
import email.policy
import http.server
import io
import json
import secrets
import socket
import ssl
import threading
import urllib.parse
import xml.etree.ElementTree
import zipfile

USER = "me"
PASSWORD = "pä ss:w\"ord"
VIEWER = "terrabake.viewer_1.0.0.0_arm64__8h2k1q0zt5x7e"
# Its Base64 holds a plus sign, which a query must escape.
APP_ID = "terrabake.viewer_8h2k1q0zt5x7e!App~~~"


class Refusal(Exception):
    def __init__(self, status, reason):
        self.status, self.reason = status, reason


def require(condition, status, reason):
    if not condition:
        raise Refusal(status, reason)


def identity_of(full_name):
    name, version, architecture = full_name.split("_")[:3]
    return name, tuple(map(int, version.split("."))), architecture


def read_package(content):
    """Its full name, and the least version of each framework that it needs."""
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        manifest = xml.etree.ElementTree.fromstring(package.read("AppxManifest.xml"))
    identity = manifest.find("{*}Identity").attrib
    needs = {need.get("Name"): tuple(map(int, need.get("MinVersion").split(".")))
             for need in manifest.findall(".//{*}PackageDependency")}
    return f"{identity['Name']}_{identity['Version']}_{identity['ProcessorArchitecture']}__8h2k1q0zt5x7e", needs


def windows_error(code, reason):
    return {"Success": False, "Code": code - 2 ** 32, "Reason": reason + "\r\n"}


class Portal(http.server.ThreadingHTTPServer):
    """`fault` makes it misbehave in one way; the other attributes record what reached it."""

    def __init__(self, certificate=None, packages=(VIEWER,), fault=None, redirect=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.packages, self.fault, self.redirect = list(packages), fault, redirect
        self.requests, self.files, self.package_parts, self.launched = [], {}, {}, []
        self.token, self.polls_left = None, None
        self.contents, self.installs = {}, []
        self.closing = threading.Event()
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"{'https' if certificate else 'http'}://{self.host}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def install_parts(self):
        """Windows's rules for a package and its dependencies, which stand or fall together."""
        if self.fault == "bad signature":
            return windows_error(0x800B0100, "The app package must be digitally signed.")
        if self.fault == "unknown signer":
            return {"Success": False, "Code": -1, "Reason": "error 0x800B0109: The root certificate must be trusted."}
        offered = {name: content for name, content in self.package_parts.items() if not name.endswith(".cer")}
        packages, contents = list(self.packages), dict(self.contents)
        for content in offered.values():
            full_name = read_package(content)[0]
            name, version, architecture = identity_of(full_name)
            rivals = [other for other in packages if identity_of(other)[::2] == (name, architecture)]
            if any(identity_of(other)[1] > version for other in rivals):
                return windows_error(0x80073D06, f"Windows cannot install package {full_name}: it has a higher one.")
            if full_name in rivals and contents.get(full_name) != content:
                return windows_error(0x80073CFB, f"{full_name} is already installed, with other contents.")
            packages = [other for other in packages if other not in rivals] + [full_name]
            contents[full_name] = content
        present = {name: version for name, version, architecture in map(identity_of, packages)
                   if architecture == "arm64"}
        for content in offered.values():
            for name, least in read_package(content)[1].items():
                if present.get(name, ()) < least:
                    return windows_error(0x80073CF3, f"The framework {name} could not be found.")
        self.packages, self.contents = packages, contents
        return {"Success": True, "Code": 0}

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that distrusts the certificate hangs up, which is no fault of the portal's."""


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def handle(self):
        """Answers a TLS greeting on its plain port at once, with an error."""
        if self.rfile.peek(1).startswith(b"\x16"):
            self.wfile.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        else:
            super().handle()

    def serve(self):
        portal = self.server
        url = urllib.parse.urlsplit(self.path)
        portal.requests.append(f"{self.command} {url.path}")
        if portal.redirect:
            return self.reply(307, None, {"Location": portal.redirect + self.path})
        if portal.fault == "silent" or (self.command == "POST" and portal.fault in ("cut", "stall")):
            return self.drop()
        try:
            self.check_headers()
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.query = dict(urllib.parse.parse_qsl(url.query))
            require(portal.requests[-1] in ROUTES, 404, "No such call")
            status, content = ROUTES[portal.requests[-1]](self, portal)
        except Refusal as refusal:
            self.close_connection = True
            status, content = refusal.status, {"Code": -1, "Reason": refusal.reason, "Success": False}
        headers = {"WWW-Authenticate": 'Basic realm="Windows Device Portal"'} if status == 401 else {}
        if self.command == "GET" and status < 300:
            portal.token = secrets.token_urlsafe() + "+/="
            headers["Set-Cookie"] = f"CSRF-Token={portal.token}; path=/"
        self.reply(status, content, headers)

    do_GET = do_POST = serve

    def drop(self):
        if self.server.fault == "cut":
            self.rfile.read(1000)
        else:
            self.server.closing.wait()
        self.close_connection = True
        self.connection.shutdown(socket.SHUT_RDWR)

    def reply(self, status, content, headers):
        body = b"" if content is None else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def check_headers(self):
        credentials = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        require(self.headers["Authorization"] == f"Basic {credentials}", 401, "Unauthorized")
        if self.command != "GET":
            token = self.server.token
            require(token and self.headers["X-CSRF-Token"] == token, 403, "CSRF token invalid")
            require(self.headers["Cookie"] == f"CSRF-Token={token}", 403, "CSRF cookie missing")
            require("Content-Length" in self.headers, 411, "Length required")

    def parts(self):
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        form = email.parser.BytesParser(policy=email.policy.HTTP).parsebytes(head + self.body)
        require(form.get_content_type() == "multipart/form-data" and not form.defects, 400, "Not multipart")
        return {part.get_filename(): part.get_payload(decode=True) for part in form.iter_parts()}

    def list_packages(self, portal):
        if portal.fault == "no portal":
            return 200, "a router's home page"
        # A display name is free text, so another app may well have ours.
        packages = [{"Name": "terrabake.viewer", "PackageFullName": "terrabake.viewer2_9.0.0.0_arm64__x",
                     "PackageRelativeId": "other!App"}]
        packages += [{"Name": "terrabake", "PackageFullName": name, "PackageRelativeId": APP_ID,
                      "PackageFamilyName": name.split("_")[0]} for name in portal.packages
                     if portal.fault != "hidden frameworks" or not name.startswith("Microsoft.")]
        return 200, {"InstalledPackages": packages}

    def install(self, portal):
        portal.package_parts = self.parts()
        require(self.query.get("package") in portal.package_parts, 400, "The package is not among the files")
        portal.installs.append(sorted(portal.package_parts))
        portal.polls_left = 1
        return 202, {"Reason": "Deploy request accepted and being processed"}

    def install_state(self, portal):
        require(portal.polls_left is not None, 404, "No installation action was found")
        if portal.polls_left > 0 or portal.fault == "endless install":
            portal.polls_left -= 1
            return 204, None
        return 200, portal.install_parts()

    def upload(self, portal):
        require(self.query.get("knownfolderid") == "LocalAppData", 400, "Unknown folder")
        require(self.query.get("packagefullname") in portal.packages, 400, "Unknown package")
        require(self.query.get("path") == "/LocalState", 400, "The app cannot read that path")
        require(self.query.get("extract") == "false", 400, "Missing extract")
        require(portal.fault != "full", 500, "There is not enough space on the disk.")
        portal.files.update(self.parts())
        return 200, None

    def launch(self, portal):
        known = {base64.b64encode(name.encode()).decode(): name for name in portal.packages}
        require(self.query.get("appid") == base64.b64encode(APP_ID.encode()).decode(), 400, "Unknown app")
        require(self.query.get("package") in known, 400, "Unknown package")
        require(portal.fault != "locked", 500, "No user is signed in")
        portal.launched.append(known[self.query["package"]])
        return 200, None


ROUTES = {
    "GET /api/app/packagemanager/packages": Handler.list_packages,
    "POST /api/app/packagemanager/package": Handler.install,
    "GET /api/app/packagemanager/state": Handler.install_state,
    "POST /api/filesystem/apps/file": Handler.upload,
    "POST /api/taskmanager/app": Handler.launch,
}
