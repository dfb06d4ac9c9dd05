package main

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"
)

type request struct {
	verb    string
	fields  map[string]string
	payload []byte
}

func readRequest(channel io.Reader) (*request, error) {
	var header [8]byte
	if _, err := io.ReadFull(channel, header[:]); err != nil {
		return nil, err
	}
	textBytes := int(binary.BigEndian.Uint32(header[:]))
	body := make([]byte, textBytes+int(binary.BigEndian.Uint32(header[4:])))
	if _, err := io.ReadFull(channel, body); err != nil {
		return nil, err
	}
	lines := strings.Split(string(body[:textBytes]), "\n")
	fields := map[string]string{}
	for _, line := range lines[1:] {
		name, value, _ := strings.Cut(line, "=")
		fields[name] = value
	}
	return &request{lines[0], fields, body[textBytes:]}, nil
}

// An absent field is zero.
func (r *request) number(name string) int {
	number, _ := strconv.Atoi(r.fields[name])
	return number
}

func (r *request) flag(name string) bool { return r.fields[name] == "1" }

func (r *request) hex(name string) []byte {
	bytes, _ := hex.DecodeString(r.fields[name])
	return bytes
}

func (r *request) numbers(name string) (items []int) {
	for _, item := range strings.Split(r.fields[name], ",") {
		if number, err := strconv.Atoi(item); err == nil {
			items = append(items, number)
		}
	}
	return items
}

type reply struct {
	text    string
	payload []byte
}

func ok() reply { return reply{text: "ok\n"} }

func (r reply) with(name string, value any) reply {
	r.text += name + "=" + strings.ReplaceAll(fmt.Sprint(value), "\n", " ") + "\n"
	return r
}

func (r reply) write(channel io.Writer) error {
	head := binary.BigEndian.AppendUint64(nil, uint64(len(r.text))<<32|uint64(len(r.payload)))
	_, err := channel.Write(append(head, r.text...))
	if err == nil && len(r.payload) > 0 {
		_, err = channel.Write(r.payload)
	}
	return err
}
