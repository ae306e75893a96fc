// Spends CPU time in the way that its argument names: work plain|busy|clock|deep|spawn SECONDS
package main

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

var sink int
var garbage [512]*node

type node struct{ left, right *node }

func inner(i int) {
	sink += i*i ^ sink>>3 // the hot line
}

func middle(i int) {
	inner(i) // the call of inner
}

// A name that ends as gcc's names for a part of a function do.
//
//go:noinline
func cold() {
	for i := 0; i < 1000000; i++ {
		middle(i)
	}
}

//go:noinline
func outer() {
	cold() // the call of cold
	sink++
}

func tree(depth int) *node {
	if depth == 0 {
		return nil
	}
	return &node{tree(depth - 1), tree(depth - 1)}
}

//go:noinline
func descend(depth int, work func()) {
	var room [16]int
	if depth == 0 {
		work()
	} else {
		descend(depth-1, work)
	}
	sink += room[depth%16]
}

// Keeps the scheduler, the collector and the growing of stacks at work.
func busy() {
	numbers, done := make(chan int), make(chan bool)
	go func() {
		for n := range numbers {
			garbage[n%len(garbage)] = tree(5)
		}
		descend(300, runtime.Gosched)
		done <- true
	}()
	for n := 0; n < 1000; n++ {
		numbers <- n
	}
	close(numbers)
	<-done
}

//go:noinline
func clock() {
	for i := 0; i < 10000; i++ {
		sink += time.Now().Nanosecond()
	}
}

func spawn() {
	exec.Command("/nonexistent").Run()
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func main() {
	work := map[string]func(){
		"plain": outer,
		"busy":  busy,
		"clock": clock,
		"spawn": spawn,
		"deep":  func() { descend(1000, outer) },
	}[os.Args[1]]
	seconds, _ := strconv.ParseFloat(os.Args[2], 64)
	for cpuSeconds() < seconds {
		work()
	}
}
