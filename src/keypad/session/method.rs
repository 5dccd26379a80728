//! The decoders that a config can name.

use super::multitap::Multitap;
use super::predictive::Predictive;
use super::switching::Switching;
use super::traits::{Decoder, InputMethod};
use crate::config::{KeypadConfig, Method};
use crate::error::Result;

/// The decoder of a config, with the layouts that it switches to.
pub fn decoder(config: &KeypadConfig) -> Result<Box<dyn Decoder>> {
    with_layouts(config, input_method)
}

/// The same keys by multi-tap alone, with no capital that was not asked for.
pub fn password_decoder(config: &KeypadConfig) -> Result<Box<dyn Decoder>> {
    with_layouts(config, |config| {
        let mut config = config.clone();
        config.sentence_capitals = false;
        let mut multitap = Multitap::new(&config)?;
        multitap.shifts_one_letter = true;
        Ok(Box::new(multitap))
    })
}

fn with_layouts(
    config: &KeypadConfig,
    input_method: fn(&KeypadConfig) -> Result<Box<dyn InputMethod>>,
) -> Result<Box<dyn Decoder>> {
    let first = input_method(config)?;
    let Some(switch) = &config.switch else {
        return Ok(first);
    };
    let mut methods = vec![first];
    for (number, other) in config.other_layouts()?.iter().enumerate() {
        let method = other.keypad().cloned().and_then(|mut keypad| {
            keypad.dictionary.learn |= config.dictionary.learn;
            keypad.sentence_capitals |= config.sentence_capitals;
            keypad.controls.unbind(switch.key);
            input_method(&keypad)
        });
        let method = method.map_err(|error| other.locate(error).flatten());
        methods.push(method.map_err(|error| error.at_key(&[&"switch", &"layouts", &number]))?);
    }
    Ok(Box::new(Switching::new(switch, methods)?))
}

fn input_method(config: &KeypadConfig) -> Result<Box<dyn InputMethod>> {
    Ok(match config.method {
        Method::Predictive => Box::new(Predictive::new(config)?),
        Method::Multitap => Box::new(Multitap::new(config)?),
    })
}
