// Spends CPU time under known callers, and prints how much. usage: dotnet Hot.dll MILLISECONDS
using System;
using System.Runtime.InteropServices;

static class Hot
{
	const int ThreadCpuClock = 3;

	[DllImport("libc")]
	static extern int clock_gettime(int clock, long[] time);

	static double CpuSeconds()
	{
		var time = new long[2];
		clock_gettime(ThreadCpuClock, time);
		return time[0] + time[1] / 1e9;
	}

	static int Fibonacci(int n) => n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2);

	static int Paths(int x, int y) => x > 0 && y > 0 ? Paths(x - 1, y) + Paths(x, y - 1) : 1;

	static void Repeat(string name, double seconds, Func<int> work)
	{
		double start = CpuSeconds();
		while (CpuSeconds() < start + seconds)
			work();
		Console.WriteLine(FormattableString.Invariant($"{name} {CpuSeconds() - start}"));
	}

	static void Main(string[] arguments)
	{
		double seconds = int.Parse(arguments[0]) / 1e3;
		Console.WriteLine($"pid {Environment.ProcessId}");
		Repeat("fibonacci", seconds * 2 / 3, () => Fibonacci(27));
		Repeat("paths", seconds / 3, () => Paths(11, 11));
	}
}
