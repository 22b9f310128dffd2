//! What the examples that run on any device share.
#![allow(dead_code, reason = "each example uses a part")]

use rand::SeedableRng;
use rand::rngs::StdRng;
use xparray::{self as xp, Array, Device, Element, Error, ErrorKind};

/// The device after `--device`, or else the CPU, and the other arguments.
pub fn arguments() -> xp::Result<(Device, Vec<String>)> {
    let (mut device, mut others) = (Device::Cpu, Vec::new());
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.strip_prefix("--device=") {
            Some(name) => device = name.parse()?,
            None if argument == "--device" => {
                device = arguments.next().unwrap_or_default().parse()?;
            }
            None => others.push(argument),
        }
    }
    Ok((device, others))
}

pub fn usage<T>(text: &str) -> xp::Result<T> {
    Err(Error::new(ErrorKind::Value, format!("usage: [--device NAME] {text}")))
}

/// The one element of a result, fetched from its device.
pub fn read<T: Element>(result: Array<T>) -> xp::Result<T> {
    result.to_device(Device::Cpu)?.item()
}

/// The weights in `FILE [NAME]` on the command line, or else [`seeded_weights`].
///
/// A `.safetensors` file needs `--features safetensors`.
pub fn weights() -> xp::Result<Array<f32>> {
    let (device, arguments) = arguments()?;
    let stored = match &arguments[..] {
        [] => return seeded_weights(device),
        [file] => xp::io::load(file)?,
        [file, name] => xp::io::open(file, name.as_str())?.load()?,
        _ => return usage("[FILE [NAME]]"),
    };
    stored.to_device(device)?.astype()
}

/// A bell-shaped spread of small numbers, as in a trained layer.
pub fn seeded_weights(device: Device) -> xp::Result<Array<f32>> {
    Ok(xp::random::normal::<f32>(&mut StdRng::seed_from_u64(0), [512, 1024], device)? * 0.05)
}
