package main

import "fmt"

// A keyPair is in the protocol's encodings. A part that is not known is empty.
type keyPair struct{ private, public, seed []byte }

// A keyHolder is also a signer, a kem or an agreement.
type keyHolder interface {
	setPrivate(pair keyPair) error
	setPublic(public []byte) error
	// generate draws a random pair if the seed is empty.
	generate(seed []byte) error
	generated() keyPair
}

type signer interface {
	sign(message []byte) ([]byte, error)
	verify(message, signature []byte) error
}

type kem interface {
	// encapsulate draws its own randomness if given none.
	encapsulate(randomness []byte) (ciphertext, secret []byte, err error)
	decapsulate(ciphertext []byte) ([]byte, error)
}

type agreement interface {
	agree() ([]byte, error)
}

const errNoPrivateKey = unsupported("the private key is missing, or is not in a form that Go takes")

// A keyLane makes one thread's public-key calls.
type keyLane struct {
	*job
	holder        keyHolder
	once          func(call int) error
	firstCall     int
	hasBeenCalled bool
	// The latest signature or ciphertext, and the latest secret.
	made, secret []byte
}

func newKeyLane(j *job, payload []byte) (*keyLane, error) {
	holder, err := newKeyHolder(j)
	if err != nil {
		return nil, err
	}
	l := &keyLane{job: j, holder: holder}
	signs, _ := holder.(signer)
	wraps, _ := holder.(kem)
	agrees, _ := holder.(agreement)
	switch {
	case j.operation == "keygen":
		l.once = func(int) error { return holder.generate(j.pair.seed) }
	case j.operation == "sign" && j.class == "signature":
		message := varying{bytes: clone(payload)}
		l.once = func(call int) (err error) {
			l.made, err = signs.sign(message.forCall(l.firstCall + call))
			return err
		}
		err = holder.setPrivate(j.pair)
	case j.operation == "verify" && j.class == "signature" && j.messageBytes <= len(payload):
		l.once = func(int) error { return signs.verify(payload[:j.messageBytes], payload[j.messageBytes:]) }
		err = holder.setPublic(j.pair.public)
	case j.operation == "encapsulate" && j.class == "kem":
		l.once = func(int) (err error) {
			l.made, l.secret, err = wraps.encapsulate(j.iv)
			return err
		}
		err = holder.setPublic(j.pair.public)
	case j.operation == "decapsulate" && j.class == "kem":
		l.once = func(int) (err error) {
			l.secret, err = wraps.decapsulate(payload)
			return err
		}
		err = holder.setPrivate(j.pair)
	case j.operation == "agree" && j.class == "agreement":
		l.once = func(int) (err error) {
			l.secret, err = agrees.agree()
			return err
		}
		if err = holder.setPrivate(j.pair); err == nil {
			err = holder.setPublic(payload)
		}
	default:
		err = unsupported("the operation does not apply to this algorithm")
	}
	return l, err
}

// The other operations leave little garbage for the time that they take.
func (l *keyLane) allocates() bool {
	_, isECDSA := l.holder.(*ecdsaSigner)
	return l.operation == "keygen" || l.operation == "encapsulate" || isECDSA && l.operation == "sign"
}

func (l *keyLane) begin(first, _ int) { l.firstCall = first }
func (l *keyLane) end()               {}

func (l *keyLane) call(first, end int) (err error) {
	for call := first; call < end && err == nil; call++ {
		err = l.once(call)
		l.hasBeenCalled = err == nil
	}
	return err
}

func (l *keyLane) takeOutput() []byte {
	if !l.hasBeenCalled {
		return nil
	}
	l.hasBeenCalled = false
	switch l.operation {
	case "keygen":
		pair := l.holder.generated()
		return fmt.Appendf(nil, "%x,%x,%x", pair.private, pair.public, pair.seed)
	case "verify":
		return []byte{1}
	}
	return append(clone(l.made), l.secret...)
}
