package main

import (
	"crypto/cipher"
	"crypto/hmac"
	"hash"
)

// A primitive writes a digest, or a text and then any tag, to its output.
type primitive interface {
	setKey(key []byte) error
	message(iv, input, output []byte) error
}

// A streamer also takes a message in pieces.
type streamer interface {
	primitive
	start(iv []byte)
	piece(input, output []byte) error
	finish(digest []byte)
}

type null struct{}

func (null) setKey([]byte) error { return nil }
func (null) start([]byte)        {}
func (null) finish([]byte)       {}

func (null) piece(input, output []byte) error {
	copy(output, input)
	return nil
}

func (n null) message(_, input, output []byte) error { return n.piece(input, output) }

type digest struct {
	newHash func() hash.Hash
	isHMAC  bool
	hash    hash.Hash
	sum     [64]byte
}

func (d *digest) setKey(key []byte) error {
	if d.isHMAC {
		d.hash = hmac.New(d.newHash, key)
	} else {
		d.hash = d.newHash()
	}
	return nil
}

func (d *digest) start([]byte)         { d.hash.Reset() }
func (d *digest) finish(output []byte) { copy(output, d.hash.Sum(d.sum[:0])) }

func (d *digest) piece(input, _ []byte) error {
	_, err := d.hash.Write(input)
	return err
}

func (d *digest) message(_, input, output []byte) error {
	d.start(nil)
	err := d.piece(input, nil)
	d.finish(output)
	return err
}

// messages is a loop without the lane's own calls, which would add a tenth to a short hash. A hash cannot fail.
func (d *digest) messages(calls int, input, output []byte) {
	running, sum := d.hash, d.sum[:0]
	for ; calls > 0; calls-- {
		running.Reset()
		running.Write(input)
		sum = running.Sum(sum[:0])
	}
	copy(output, sum)
}

type newBlock func(key []byte) (cipher.Block, error)

type cbc struct {
	newBlock newBlock
	newMode  func(cipher.Block, []byte) cipher.BlockMode
	iv       []byte
	mode     cipher.BlockMode
}

func (c *cbc) setKey(key []byte) error {
	block, err := c.newBlock(key)
	if err == nil {
		c.mode = c.newMode(block, c.iv)
	}
	return err
}

// crypto/tls sets each record's IV in the same way.
func (c *cbc) start(iv []byte) { c.mode.(interface{ SetIV([]byte) }).SetIV(iv) }
func (c *cbc) finish([]byte)   {}

func (c *cbc) piece(input, output []byte) error {
	if len(input)&(len(c.iv)-1) != 0 {
		return unsupported("CBC takes only whole blocks")
	}
	c.mode.CryptBlocks(output, input)
	return nil
}

func (c *cbc) message(iv, input, output []byte) error {
	c.start(iv)
	return c.piece(input, output)
}

// A keyStream is CFB, OFB or CTR. Each message needs a new object.
type keyStream struct {
	newBlock  newBlock
	newStream func(cipher.Block, []byte) cipher.Stream
	block     cipher.Block
	stream    cipher.Stream
}

func (k *keyStream) setKey(key []byte) (err error) {
	k.block, err = k.newBlock(key)
	return err
}

func (k *keyStream) start(iv []byte) { k.stream = k.newStream(k.block, iv) }
func (k *keyStream) finish([]byte)   {}

func (k *keyStream) piece(input, output []byte) error {
	k.stream.XORKeyStream(output, input)
	return nil
}

func (k *keyStream) message(iv, input, output []byte) error {
	k.start(iv)
	return k.piece(input, output)
}

type gcm struct {
	authenticated
	newBlock newBlock
}

func (g *gcm) setKey(key []byte) error {
	block, err := g.newBlock(key)
	switch {
	case err != nil:
	case g.job.tagBytes == 16:
		g.aead, err = cipher.NewGCMWithNonceSize(block, len(g.job.iv))
	case len(g.job.iv) == 12:
		g.aead, err = cipher.NewGCMWithTagSize(block, g.job.tagBytes)
	default:
		err = unsupported("Go's GCM takes an unusual nonce or an unusual tag, but not both")
	}
	return err
}

// An authenticated cipher, once it has its key.
type authenticated struct {
	job  *job
	aead cipher.AEAD
}

func (a *authenticated) message(iv, input, output []byte) error {
	if !a.job.decrypts {
		a.aead.Seal(output[:0], iv, input, a.job.aad)
	} else if _, err := a.aead.Open(output[:0], iv, input, a.job.aad); err != nil {
		return errRefused
	}
	return nil
}
