//! How a team store's certificate is checked. Only a setting that plainly says so turns the check off.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use backsight_record::{Error, Result};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::{Url, form_urlencoded};

pub(crate) struct Tls {
    pub mode: PgSslMode,
    /// The settings to give with the address another day, as a URL's query. Empty where nothing was asked or checked.
    pub settings: String,
    /// Each certificate in the authority's file. The driver trusts one at a time.
    pub authorities: Vec<Vec<u8>>,
}

/// In place of a file: the authorities that this computer trusts.
const SYSTEM: &str = "system";

fn certificates_in(file: &Path) -> Result<Vec<Vec<u8>>> {
    const END: &str = "-----END CERTIFICATE-----";
    let name = file.display();
    let text = std::fs::read(file)
        .map_err(|_| Error::usage(format!("There is no certificate authority's file at {name}.")))?;
    let certificates: Vec<Vec<u8>> = String::from_utf8_lossy(&text)
        .split_inclusive(END)
        .filter(|part| part.ends_with(END))
        .map(|part| format!("{part}\n").into_bytes())
        .collect();
    if certificates.is_empty() {
        return Err(Error::usage(format!("{name} holds no certificate in PEM form.")));
    }
    Ok(certificates)
}

/// The driver trusts the system's authorities in any case, but would look for a file of that name. One of those
/// authorities takes its place.
fn system_authority() -> Result<Vec<Vec<u8>>> {
    let file = openssl_probe::probe().cert_file.ok_or_else(|| {
        Error::usage("This computer has no file of trusted authorities.")
            .hint("Leave sslrootcert out, and give sslmode=verify-full.")
    })?;
    Ok(certificates_in(&file)?.into_iter().take(1).collect())
}

/// An empty variable is one that is not set.
fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?.to_string_lossy().trim().to_owned();
    if value.is_empty() { None } else { Some(value) }
}

/// The driver takes several spellings, and the last that is given.
fn setting(address: &Url, names: &[&str]) -> Option<String> {
    let given = address.query_pairs().filter(|(name, _)| names.contains(&name.as_ref()));
    given.last().map(|(_, value)| value.into_owned())
}

fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}

fn is_local(address: &Url, options: &PgConnectOptions) -> bool {
    // With `hostaddr`, the host is only the name on the certificate.
    if setting(address, &["hostaddr"]).or_else(|| variable("PGHOSTADDR")).is_some_and(|ip| !is_loopback(&ip)) {
        return false;
    }
    options.get_socket().is_some() || options.get_host().starts_with('/') || is_loopback(options.get_host())
}

fn name_of(mode: PgSslMode) -> &'static str {
    match mode {
        PgSslMode::Disable => "disable",
        PgSslMode::Allow => "allow",
        PgSslMode::Prefer => "prefer",
        PgSslMode::Require => "require",
        PgSslMode::VerifyCa => "verify-ca",
        PgSslMode::VerifyFull => "verify-full",
    }
}

/// The driver would take a mode that it does not know for `prefer`, which checks nothing.
fn mode_of_environment() -> Result<Option<PgSslMode>> {
    let Some(name) = variable("PGSSLMODE") else { return Ok(None) };
    match name.parse() {
        Ok(mode) => Ok(Some(mode)),
        Err(_) => Err(Error::usage(format!("PGSSLMODE is \"{name}\", which is no TLS mode, so nothing was sent."))
            .hint("Set it to verify-full, verify-ca, require, prefer, allow or disable, or leave it unset.")),
    }
}

impl Tls {
    /// `options` are what the driver read from the address.
    pub fn of(address: &Url, options: &PgConnectOptions) -> Result<Self> {
        let authority =
            setting(address, &["sslrootcert", "ssl-root-cert", "ssl-ca"]).or_else(|| variable("PGSSLROOTCERT"));
        let is_system = authority.as_deref() == Some(SYSTEM);
        let authorities = match &authority {
            Some(_) if is_system => system_authority()?,
            Some(file) => certificates_in(Path::new(file))?,
            None => Vec::new(),
        };
        let is_in_address = setting(address, &["sslmode", "ssl-mode"]).is_some();
        let stated = if is_in_address { Some(options.get_ssl_mode()) } else { mode_of_environment()? };
        let mode = match stated {
            // Anybody can get a certificate from a public authority, so only its name proves anything.
            Some(mode) if is_system && !matches!(mode, PgSslMode::VerifyFull) => {
                return Err(Error::usage(format!(
                    "sslrootcert=system needs sslmode=verify-full, and not {}.",
                    name_of(mode)
                )));
            }
            Some(PgSslMode::Require) if authority.is_some() => PgSslMode::VerifyCa,
            Some(mode) => mode,
            None if authority.is_none() && is_local(address, options) => PgSslMode::Prefer,
            None => PgSslMode::VerifyFull,
        };

        // A weak mode that came from the environment must not outlast it.
        let is_checked = matches!(mode, PgSslMode::VerifyCa | PgSslMode::VerifyFull);
        let mut settings = form_urlencoded::Serializer::new(String::new());
        if is_checked || is_in_address {
            settings.append_pair("sslmode", name_of(mode));
        }
        if is_checked && let Some(file) = &authority {
            let file = match std::path::absolute(file) {
                Ok(absolute) if !is_system => absolute,
                _ => PathBuf::from(file),
            };
            settings.append_pair("sslrootcert", &file.to_string_lossy());
        }
        Ok(Self { mode, settings: settings.finish(), authorities })
    }
}
