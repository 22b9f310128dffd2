//! Arrays through `serde`, in a format for people and in a binary one.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xparray::{self as xp, Array, Complex, DType, DynArray, array};

fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    // A `Value` sorts its keys, and so puts the data before the dtype.
    let text = serde_json::to_value(value).unwrap().to_string();
    serde_json::from_str(&text).unwrap()
}

fn cbor(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).unwrap();
    bytes
}

fn through_cbor<T: Serialize + DeserializeOwned>(value: &T) -> T {
    ciborium::from_reader(&cbor(value)[..]).unwrap()
}

#[test]
fn every_dtype_comes_back_with_its_special_values() -> xp::Result<()> {
    // Through the shortest decimal and a double, 7.038531e-26 would come back as another `f32`.
    let awkward = f64::from(7.038531e-26f32);
    let values = array![[0.1, -0.0, xp::NAN, awkward], [xp::INF, -xp::INF, 1.8e19, 5e-324]].t()?;
    for &dtype in DType::ALL {
        let x = xp::astype(&values, dtype, ..)?;
        for x in [x.slice(xp::s![0, 0])?, x.slice(xp::s![..0])?, x] {
            for back in [through_json(&x), through_cbor(&x)] {
                let element =
                    |x: &DynArray, at: usize| format!("{:?}", x.reshape(-1).unwrap().get(at));
                assert_eq!((back.dtype(), back.shape()), (dtype, x.shape()));
                (0..x.size()).for_each(|at| assert_eq!(element(&back, at), element(&x, at)));
            }
        }
    }
    Ok(())
}

#[test]
fn arrays_are_fields_like_any_other() {
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Layer {
        weights: Array<f32>,
    }
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Model {
        #[serde(flatten)]
        layer: Layer,
    }
    for model in [Model::default(), Model { layer: Layer { weights: array![[0.1, 0.2]] } }] {
        assert_eq!(through_json(&model), model);
        assert_eq!(through_cbor(&model), model);
    }
}

/// What users have stored must open in every later release.
#[test]
fn the_stored_forms_stay() {
    let text = r#"{"dtype":"complex64","shape":[1,2],"data":[[0.1,-2.0],["inf","-inf"]]}"#;
    let x = array![[Complex::new(0.1f32, -2.0), Complex::new(f32::INFINITY, -f32::INFINITY)]];
    assert_eq!(serde_json::to_string(&x).unwrap(), text);
    assert_eq!(serde_json::from_str::<Array<Complex<f32>>>(text).unwrap(), x);

    let bytes = b"\xa3edtypeeint16eshape\x81\x02ddataD\x01\x02\xff\xff";
    assert_eq!(cbor(&array![0x0201i16, -1].view()), bytes);
    assert_eq!(ciborium::from_reader::<Array<i16>, _>(&bytes[..]).unwrap(), array![0x0201, -1]);
}

#[test]
fn what_does_not_fit_is_named() {
    for (dtype, shape, data, message) in [
        ("uint16", "[1]", "[1]", "holds uint16, not uint8"),
        ("byte", "[1]", "[1]", "\"byte\" is not a dtype"),
        ("uint8", "[3]", "[1]", "1 elements do not fill shape (3,)"),
        ("uint8", "[4294967296, 4294967296]", "[]", "overflows"),
        ("uint8", "[1]", "[256]", "256 is outside the range of uint8"),
        ("uint8", "[1]", "[0.5]", "does not take the float scalar 0.5"),
        ("uint8", "[1]", "[null]", "an element must be a bool, a number"),
    ] {
        let text = format!(r#"{{"dtype": "{dtype}", "shape": {shape}, "data": {data}}}"#);
        let error = serde_json::from_str::<Array<u8>>(&text).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
    let short = b"\xa3edtypeeint16eshape\x81\x02ddataC\x01\x02\xff";
    let error = ciborium::from_reader::<DynArray, _>(&short[..]).unwrap_err();
    assert!(error.to_string().contains("3 bytes of int16 do not fill shape (2,)"), "{error}");
}
