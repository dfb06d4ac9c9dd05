// Plain loops over 64-byte messages. ../runtime_loops.rs says what they do and print.
package main

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"time"
)

const warming, timing, batch = 200 * time.Millisecond, time.Second, time.Millisecond

type candidate struct {
	name string
	run  func(calls int)
}

// Results go to variables of the package, so that the compiler cannot drop them.
var (
	message = make([]byte, 64)
	output  = make([]byte, 0, 80)
	digest  [sha256.Size]byte
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func aeads() []candidate {
	gcm := must(cipher.NewGCM(must(aes.NewCipher([]byte("0123456789abcdef")))))
	nonce, associated := make([]byte, 12), make([]byte, 13)
	return []candidate{{"Seal", func(calls int) {
		first := binary.LittleEndian.Uint64(nonce)
		for i := 1; i <= calls; i++ {
			binary.LittleEndian.PutUint64(nonce, first+uint64(i))
			gcm.Seal(output, nonce, message, associated)
		}
	}}}
}

func hashes() []candidate {
	hash := sha256.New()
	return []candidate{{"Sum256", func(calls int) {
		for i := 0; i < calls; i++ {
			digest = sha256.Sum256(message)
		}
	}}, {"Reset, Write, Sum", func(calls int) {
		for i := 0; i < calls; i++ {
			hash.Reset()
			hash.Write(message)
			hash.Sum(output)
		}
	}}}
}

func spent(each candidate, calls int) time.Duration {
	began := time.Now()
	each.run(calls)
	return time.Since(began)
}

func main() {
	algorithms := map[string]func() []candidate{"aes-128-gcm": aeads, "sha256": hashes}
	if len(os.Args) != 2 || algorithms[os.Args[1]] == nil {
		log.Fatal("name aes-128-gcm or sha256")
	}
	candidates := algorithms[os.Args[1]]()
	calls := make([]int, len(candidates))
	for i, each := range candidates {
		calls[i] = 1
		for began := time.Now(); time.Since(began) < warming; {
			if spent(each, calls[i]) < batch {
				calls[i] += calls[i]/4 + 1
			}
		}
	}
	for began := time.Now(); time.Since(began) < timing; {
		for i, each := range candidates {
			fmt.Printf("%.2f %s\n", float64(spent(each, calls[i]))/float64(calls[i]), each.name)
		}
	}
}
