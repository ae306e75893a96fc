/* Names Java methods, and finds their lines. */
#pragma once

#include "collect/walk/hotspot/vm.h"

typedef struct MxJavaMethod MxJavaMethod;

GHashTable *mx_vm_methods_new(void);

/** The method whose Method is at @address, until the next call; NULL if none is. */
MxJavaMethod *mx_vm_method(MxVm *vm, uint64_t address);

/** The same for one that the sample at hand is in; NULL if another may have been there then. */
const MxJavaMethod *mx_vm_running_method(MxVm *vm, uint64_t address);

/** If many methods are known, forgets those that were not asked for since the last sweep. */
void mx_vm_sweep_methods(MxVm *vm);

uint32_t mx_java_method_id(const MxJavaMethod *method);

/** The index of the bytecode at @address, or -1 if it is not one of @method's. */
int32_t mx_java_method_bci(const MxJavaMethod *method, uint64_t address);

/** 0 if it is not known. */
uint32_t mx_java_method_line(const MxJavaMethod *method, int32_t bci);

/** The id of the scope that is @method at @bci, inlined at @parent. */
uint32_t mx_vm_scope(MxVm *vm, uint32_t parent, const MxJavaMethod *method, int32_t bci);
