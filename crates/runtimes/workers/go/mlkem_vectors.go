//go:build go1.26

package main

import "crypto/mlkem/mlkemtest"

func init() {
	mlKEM768.derandomize = mlkemtest.Encapsulate768
	mlKEM1024.derandomize = mlkemtest.Encapsulate1024
}
