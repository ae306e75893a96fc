#include "collect/walk/target/code.h"

#include "collect/arch/arch.h"

MxCursor mx_code_at(const MxMapping *mapping, uint64_t address)
{
	const MxImage *image = mx_mapping_image(mapping);
	MxCursor none = mx_cursor("", 0), bytes;

	if (!image || address < mapping->start || address >= mapping->end)
		return none;

	uint64_t offset = mx_mapping_offset(mapping, address);
	uint64_t size = MIN(mapping->end - address, g_bytes_get_size(image->bytes) - offset);

	return mx_image_bytes_in_file(image, offset, size, &bytes) ? bytes : none;
}

bool mx_code_is_return(MxTarget *target, uint64_t address)
{
	uint64_t call = address - MX_CALL_BYTES;
	const MxMapping *mapping = mx_space_find(target->space, address - 1);
	MxCursor bytes = mx_code_at(mapping, call);
	uint8_t copy[MX_CALL_BYTES];

	if (mx_cursor_left(&bytes) >= MX_CALL_BYTES)
		return mx_arch_ends_in_call(bytes.at);
	return mapping && mx_memory_read(&target->memory, call, copy, sizeof(copy)) &&
	       mx_arch_ends_in_call(copy);
}

bool mx_code_can_be_returned_to(MxTarget *target, uint64_t address)
{
	return mx_target_runtime_at(target, address) || mx_code_is_return(target, address) ||
	       mx_arch_is_signal_return(mx_code_at(mx_space_find(target->space, address), address));
}
