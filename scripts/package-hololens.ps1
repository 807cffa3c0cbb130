<#
.SYNOPSIS
Builds and signs the terrabake viewer for HoloLens 2.

.DESCRIPTION
Needs CMake, a clone of vcpkg, and Visual Studio 2022 with its Universal Windows Platform tools for C++ and its ARM64
compiler. Prints the path of the package, which `terrabake deploy --install` takes. Each run gives it a later version.

.PARAMETER Sample
The terrain that the app shows until it is sent another. scripts/quickstart.sh bakes the default.

.PARAMETER Thumbprint
A code-signing certificate in Cert:\CurrentUser\My. Without one, a self-signed certificate is made there once.
Visual Studio leaves its public half beside the package, as a .cer file.

.PARAMETER Vcpkg
The clone of vcpkg, recent enough to hold the commit that vcpkg.json names.
#>
[CmdletBinding()]
param(
    [string] $Sample,
    [string] $Thumbprint,
    [string] $Vcpkg = $env:VCPKG_ROOT
)

Set-StrictMode -Version Latest
$ErrorActionPreference = 'Stop'

$root = Split-Path -Parent $PSScriptRoot
$build = Join-Path $root 'build-hololens'
$triplet = 'arm64-uwp-static-md'
$hostTriplet = 'x64-windows'
$loaderVersion = '1.0.10.2'

# PowerShell does not stop for a program that fails.
function Invoke-Program([string] $Program, [string[]] $Arguments) {
    & $Program @Arguments
    if ($LASTEXITCODE -ne 0) { throw "$Program failed with status $LASTEXITCODE; the cause is above." }
}

function ConvertTo-CMakePath([string] $Path) {
    (Resolve-Path -LiteralPath $Path).ProviderPath.Replace('\', '/')
}

function Get-SigningCertificate([string] $Wanted) {
    $store = 'Cert:\CurrentUser\My'
    if ($Wanted) { return Get-Item -LiteralPath "$store\$Wanted" }

    $subject = 'CN=terrabake'
    $earlier = Get-ChildItem $store -CodeSigningCert |
        Where-Object { $_.Subject -eq $subject -and $_.NotAfter -gt (Get-Date) } | Select-Object -First 1
    if ($earlier) { return $earlier }

    $codeSigning = '2.5.29.37={text}1.3.6.1.5.5.7.3.3'
    $noAuthority = '2.5.29.19={text}'
    New-SelfSignedCertificate -Type Custom -Subject $subject -KeyUsage DigitalSignature -CertStoreLocation $store `
        -TextExtension @($codeSigning, $noAuthority) -NotAfter (Get-Date).AddYears(5)
}

if (-not $Sample) { $Sample = Join-Path $root 'baked/mountain.tbk' }
if (-not (Test-Path -LiteralPath $Sample)) {
    throw "${Sample}: no such terrain; run scripts/quickstart.sh on Linux or in WSL, or name a .tbk with -Sample."
}
if (-not $Vcpkg) { throw 'vcpkg was not found; set VCPKG_ROOT or give -Vcpkg.' }
$vcpkgProgram = Join-Path $Vcpkg 'vcpkg.exe'

# vcpkg has no OpenXR loader for UWP. Khronos publishes one through NuGet, which vcpkg can fetch.
$nuget = Invoke-Program $vcpkgProgram @('fetch', 'nuget') | Select-Object -Last 1
Invoke-Program $nuget @('install', 'OpenXR.Loader', '-Version', $loaderVersion, '-OutputDirectory', "$build/nuget")
$loader = "$build/nuget/OpenXR.Loader.$loaderVersion/native/arm64_uwp/release/bin/openxr_loader.dll"

# That loader passes on calls that it does not know, but its headers are too old to declare tables and stored anchors.
# Configuring installs what vcpkg.json pins, with newer headers among the host's packages.
$headers = "$(ConvertTo-CMakePath $build)/vcpkg_installed/$hostTriplet/include"

$certificate = Get-SigningCertificate $Thumbprint
Invoke-Program cmake @(
    '-S', $root, '-B', $build, '-G', 'Visual Studio 17 2022', '-A', 'ARM64',
    '-DCMAKE_SYSTEM_NAME=WindowsStore', '-DCMAKE_SYSTEM_VERSION=10.0',
    "-DCMAKE_TOOLCHAIN_FILE=$(ConvertTo-CMakePath "$Vcpkg/scripts/buildsystems/vcpkg.cmake")",
    "-DVCPKG_TARGET_TRIPLET=$triplet", "-DVCPKG_HOST_TRIPLET=$hostTriplet", '-DVCPKG_MANIFEST_MODE=ON',
    "-DTERRABAKE_OPENXR_HEADERS=$headers",
    "-DTERRABAKE_OPENXR_LOADER=$(ConvertTo-CMakePath $loader)",
    "-DTERRABAKE_SAMPLE=$(ConvertTo-CMakePath $Sample)",
    "-DTERRABAKE_PUBLISHER=$($certificate.Subject)")
Invoke-Program cmake @(
    '--build', $build, '--config', 'Release', '--target', 'terrabake-hololens', '--parallel', '--',
    '/p:UapAppxPackageBuildMode=SideloadOnly', '/p:AppxBundle=Never', '/p:AppxPackageSigningEnabled=true',
    "/p:PackageCertificateThumbprint=$($certificate.Thumbprint)", "/p:AppxPackageDir=$build/package/")

# Earlier versions lie beside the new one.
$package = Get-ChildItem -LiteralPath "$build/package" -Recurse -File |
    Where-Object { $_.Name -match '^terrabake.*\.(msix|appx)$' } | Sort-Object LastWriteTime | Select-Object -Last 1
if (-not $package) { throw "Visual Studio left no package in $build/package; see its messages above." }
$package.FullName
