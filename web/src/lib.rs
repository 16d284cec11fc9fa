//! The explorer page, built by `build.rs` and embedded in the program.

/// The policy that the page is written to run under: nothing inline, nothing from elsewhere.
pub const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; \
    style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";

/// One file of the page.
#[derive(Debug)]
pub struct Asset {
    /// Its route: `/` for the page itself, and the rest under `/assets/`.
    pub path: &'static str,
    pub content_type: &'static str,
    pub bytes: &'static [u8],
}

/// Every file of the page. Their names do not change with their content, so serve them with an
/// `ETag` and have browsers revalidate.
pub static ASSETS: &[Asset] = &[];
