// Two goroutines take turns at calling C, each its own function, and C calls back, twice nested.
package main

// void for_left(void);
// void for_right(void);
// void for_callback(void);
// int is_done(void);
import "C"

var sink int

//export calledBack
func calledBack() {
	C.for_callback()
}

//export calledBackAgain
func calledBackAgain() {
	for i := 0; i < 100000; i++ {
		sink += i ^ sink>>3
	}
}

//go:noinline
func left() {
	C.for_left()
}

//go:noinline
func right() {
	C.for_right()
}

func main() {
	turn := make(chan bool)
	go func() {
		for range turn {
			right()
		}
	}()
	for C.is_done() == 0 {
		left()
		turn <- true
	}
}
