#pragma once

template <typename Word> struct Mixer {
	Word state;

	void add(Word value)
	{
		state = (~state / (state % 61 + value) / (value | 1) ^ state) * 31 + 7; // HOT
	}
};
