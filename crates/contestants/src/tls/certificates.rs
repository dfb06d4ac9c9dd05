//! Makes the certificates of a run, with RustCrypto's keys and its x509-cert crate. They are never written anywhere.

use std::time::Duration;

use ciphergauge_catalog::{Certified, Fault, KeyInstance, Keys, Operation, Outcome, PublicKeyScheme, Signature, Tls};
use x509_cert::{
    TbsCertificate,
    builder::{self, Builder, CertificateBuilder, profile::BuilderProfile},
    der::{
        self, Decode, Encode,
        asn1::{Any, BitString, Ia5String, ObjectIdentifier},
        oid::db::{rfc5280, rfc5912},
    },
    ext::{
        Extension,
        pkix::{BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages, SubjectAltName, name::GeneralName},
    },
    name::Name,
    serial_number::SerialNumber,
    spki::{
        self, AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier, EncodePublicKey, SubjectPublicKeyInfoOwned,
        SubjectPublicKeyInfoRef,
    },
    time::Validity,
};

use crate::key_info::{key_file, wrap_public};

const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);

/// An authority, and a certificate that it signs for both a server and a client.
pub(super) fn issue(scheme: PublicKeyScheme) -> Outcome<Certified> {
    let ((mut signer, authority), (_, leaf)) = (generate(scheme)?, generate(scheme)?);
    signer.set_private(&authority, Operation::Sign)?;
    let issuer = Issuer { scheme, public: wrap_public(scheme, &authority.public) };
    let mut certify = |keys: &Keys, is_authority| {
        let failed = |error: builder::Error| Fault::failed(format!("a certificate could not be made: {error}"));
        let mut builder = unsigned(&wrap_public(scheme, &keys.public), is_authority).map_err(failed)?;
        let mut signature = Vec::new();
        signer.sign(&builder.finalize(&issuer).map_err(failed)?, &mut signature)?;
        let assemble = || Ok(builder.assemble(BitString::from_bytes(&signature)?, &issuer)?.to_der()?);
        assemble().map_err(failed)
    };
    Ok(Certified {
        authority: certify(&authority, true)?,
        certificate: certify(&leaf, false)?,
        key: key_file(scheme, &leaf),
    })
}

fn generate(scheme: PublicKeyScheme) -> Outcome<(Box<dyn Signature>, Keys)> {
    let KeyInstance::Signature(mut signer) = ciphergauge_rustcrypto_keys::instance(scheme)? else {
        return Err(Fault::unsupported("a certificate needs a key that signs"));
    };
    let keys = signer.generate().and_then(|()| signer.generated())?;
    Ok((signer, keys))
}

fn unsigned(public: &[u8], is_authority: bool) -> builder::Result<CertificateBuilder<Names>> {
    let issuer: Name = "CN=ciphergauge".parse()?;
    let subject = if is_authority { issuer.clone() } else { format!("CN={}", Tls::HOST).parse()? };
    let (serial, public) =
        (SerialNumber::from(1 + u8::from(is_authority)), SubjectPublicKeyInfoOwned::from_der(public)?);
    let mut builder =
        CertificateBuilder::new(Names { issuer, subject }, serial, Validity::from_now(LIFETIME)?, public)?;
    builder.add_extension(&BasicConstraints { ca: is_authority, path_len_constraint: None })?;
    builder.add_extension(&KeyUsage(
        if is_authority { KeyUsages::KeyCertSign } else { KeyUsages::DigitalSignature }.into(),
    ))?;
    if !is_authority {
        builder.add_extension(&SubjectAltName(vec![GeneralName::DnsName(Ia5String::new(Tls::HOST)?)]))?;
        builder.add_extension(&ExtendedKeyUsage(vec![rfc5280::ID_KP_SERVER_AUTH, rfc5280::ID_KP_CLIENT_AUTH]))?;
    }
    Ok(builder)
}

struct Names {
    issuer: Name,
    subject: Name,
}

impl BuilderProfile for Names {
    fn get_issuer(&self, _subject: &Name) -> Name {
        self.issuer.clone()
    }

    fn get_subject(&self) -> Name {
        self.subject.clone()
    }

    fn build_extensions(
        &self,
        _own: SubjectPublicKeyInfoRef<'_>,
        _issuers: SubjectPublicKeyInfoRef<'_>,
        _certificate: &TbsCertificate,
    ) -> builder::Result<Vec<Extension>> {
        Ok(Vec::new())
    }
}

/// What the builder must know of the key that will sign.
#[derive(Clone)]
struct Issuer {
    scheme: PublicKeyScheme,
    public: Vec<u8>,
}

impl signature::Keypair for Issuer {
    type VerifyingKey = Self;

    fn verifying_key(&self) -> Self {
        self.clone()
    }
}

impl EncodePublicKey for Issuer {
    fn to_public_key_der(&self) -> spki::Result<der::Document> {
        Ok(der::Document::from_der(&self.public)?)
    }
}

impl DynSignatureAlgorithmIdentifier for Issuer {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        let named = |oid: ObjectIdentifier, parameters| Ok(AlgorithmIdentifierOwned { oid, parameters });
        match self.scheme {
            PublicKeyScheme::Rsa { .. } => named(rfc5912::SHA_256_WITH_RSA_ENCRYPTION, Some(Any::null())),
            PublicKeyScheme::Ecdsa { .. } => named(rfc5912::ECDSA_WITH_SHA_256, None),
            // Ed25519 and ML-DSA name their signatures as they do their keys.
            _ => Ok(SubjectPublicKeyInfoOwned::from_der(&self.public)?.algorithm),
        }
    }
}
