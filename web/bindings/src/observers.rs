//! The result of an analysis pass.

use wasm_bindgen::prelude::*;

use crate::engine::IS_FOR_MINIFIERS;
use crate::error::Result;
use crate::values::bytes;

/// The stylesheets, scripts and hashes of a site that can detect a change to one of its files.
#[wasm_bindgen]
#[derive(Default)]
pub struct Observers(pub(crate) textmill::Observers);

#[wasm_bindgen]
impl Observers {
    /// Collects the `sha256-`, `sha384-` and `sha512-` digests in a file of any language.
    #[wasm_bindgen(js_name = collectDigests)]
    pub fn collect_digests(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string | Uint8Array")] contents: &JsValue,
    ) -> Result<()> {
        // This keeps the regex engine out of the keypad module.
        if !IS_FOR_MINIFIERS {
            unreachable!("only a minifier creates observers");
        }
        self.0.collect_digests(&bytes(contents)?);
        Ok(())
    }

    /// Returns whether a digest of `contents` was collected. Any change to `contents` would invalidate it.
    #[wasm_bindgen(js_name = hasDigestOf)]
    pub fn has_digest_of(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string | Uint8Array")] contents: &JsValue,
    ) -> Result<bool> {
        Ok(self.0.has_digest_of(&bytes(contents)?))
    }

    /// Returns whether a page loads a file named `fileName` as a classic script, which must not be `standalone`.
    #[wasm_bindgen(js_name = isClassicScript)]
    pub fn is_classic_script(&self, #[wasm_bindgen(js_name = fileName)] file_name: &str) -> bool {
        self.0.is_classic_script(file_name)
    }
}
