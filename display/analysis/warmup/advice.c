#include "display/analysis/warmup/advice.h"

#include <inttypes.h>

#include "common/base/units.h"
#include "display/model/frames.h"

typedef struct {
	GString *text;
	const MxJitHistory *history;
	const MxCause *cause;
	const char *place; /* the method, and its line if that is known */
	double own_seconds;
} Telling;

#define SAY(self, ...) g_string_append_printf((self)->text, __VA_ARGS__)

/* Ends the sentence about a sum. */
static void name_costliest(const Telling *self)
{
	if (self->cause->method)
		SAY(self, ", %.3f s of it %s %s", self->own_seconds,
		    self->cause->compiling ? "for" : "in", self->place);
	SAY(self, ".");
}

static void tell_compiling(const Telling *self)
{
	SAY(self, "The compilers were at work");
	name_costliest(self);
	SAY(self,
	    " Try more CPUs while it warms up, or -XX:TieredStopAtLevel=1 if the run is short.");
}

static void tell_queue(const Telling *self)
{
	const MxProcess *process = self->cause->process;
	uint64_t longest = 0;

	for (guint i = 0; i < process->jit->len; i++) {
		const MxJitRecord *reading = &g_array_index(process->jit, MxJitRecord, i);

		longest = MAX(longest, reading->c1_queue + reading->c2_queue);
	}
	SAY(self, "Hot code ran slowly while it waited for a compiler");
	name_costliest(self);
	if (longest > 1)
		SAY(self, " Up to %" PRIu64 " methods were waiting.", longest);
	SAY(self, " Try more CPUs, and with them a higher -XX:CICompilerCount.");
}

static const char *given_archive(const MxProcess *process)
{
	return mx_process_option(process, "AOTCache")
		       ?: mx_process_option(process, "SharedArchiveFile");
}

static void tell_loading(const Telling *self)
{
	const char *archive = given_archive(self->cause->process);

	if (archive)
		SAY(self,
		    "Classes were loaded and linked, though %s is in use. Try making it from a run "
		    "that does this work.",
		    archive);
	else
		SAY(self,
		    "Classes were loaded and linked. From JDK 13, try a run with "
		    "-XX:ArchiveClassesAtExit=app.jsa, and then -XX:SharedArchiveFile=app.jsa.");
}

static void tell_archive(const Telling *self)
{
	const char *archive = given_archive(self->cause->process);

	if (archive)
		SAY(self,
		    "Classes were loaded and linked, and the JVM did not use %s. Try making it "
		    "again "
		    "with this JVM and class path; -Xlog:cds says why it was refused.",
		    archive);
	else
		SAY(self, "Classes were loaded and linked without the JDK's archive of them. Try "
			  "without -Xshare:off, or make the archive with java -Xshare:dump.");
}

static void tell_cache(const Telling *self)
{
	const MxProcess *process = self->cause->process;
	uint64_t bytes = g_array_index(process->jit, MxJitRecord, 0).cache_bytes;

	SAY(self,
	    "The code cache of %.1f MiB was full by %.3f s, so code went without its compiler",
	    (double)bytes / (1 << 20), mx_seconds(mx_code_cache_full_at(process)));
	name_costliest(self);
	SAY(self, " Try a larger -XX:ReservedCodeCacheSize.");
}

static void tell_options(const Telling *self)
{
	int highest = mx_highest_tier_allowed(self->cause->process);

	if (!mx_process_option_number(self->cause->process, "UseInterpreter", true))
		SAY(self, "-Xcomp has every method compiled before it runs");
	else if (!highest)
		SAY(self, "-Xint or its like keeps all code in the interpreter");
	else
		SAY(self, "-XX:TieredStopAtLevel=%d or its like keeps all code from C2", highest);
	name_costliest(self);
	SAY(self, " Try without that option.");
}

static void tell_late(const Telling *self)
{
	const MxMethodHistory *method = &self->history->methods[self->cause->method];

	if (self->cause->is_remainder) {
		SAY(self, "%u methods ran in slower tiers until they were hot enough",
		    self->cause->members);
		name_costliest(self);
	} else if (method->final_tier < MX_TIER_C2 || method->reached == MX_NEVER) {
		SAY(self, "%s ran in slower tiers, and was not yet hot enough for C2.",
		    self->place);
	} else {
		SAY(self, "%s ran in slower tiers, and reached C2 at %.3f s.", self->place,
		    mx_seconds(method->reached));
	}
	SAY(self,
	    " Try calls that warm it up before the real work, or -XX:CompileThresholdScaling=0.5.");
}

static void tell_huge(const Telling *self)
{
	SAY(self,
	    "%s is interpreted for good: it has %" PRIu64 " bytecodes, and the JIT takes %d. Try "
	    "splitting it, or -XX:-DontCompileHugeMethods.",
	    self->place, mx_method(self->history->recorded, self->cause->method)->record.size,
	    MX_HUGE_METHOD_BYTES);
}

static void tell_not_compilable(const Telling *self)
{
	const MxProcess *process = self->cause->process;
	bool is_compiled = self->history->methods[self->cause->method].final_tier;

	SAY(self, "%s is hot, and yet %s.", self->place,
	    is_compiled ? "only C1 has compiled it" : "it stays in the interpreter");
	if (mx_process_option(process, "CompileCommand") ||
	    mx_process_option(process, "CompileOnly"))
		SAY(self,
		    " Try without -XX:CompileCommand or -XX:CompileOnly, which may exclude it.");
	else if (!mx_process_option_number(process, "UseOnStackReplacement", true))
		SAY(self,
		    " Try without -XX:-UseOnStackReplacement, which keeps a running loop there.");
	else
		SAY(self,
		    " Try moving its loop to a small method; -XX:+PrintCompilation says why the "
		    "JIT gave up.");
}

static void tell_trap(const Telling *self, const MxTrapSite *site)
{
	if (site->reason)
		SAY(self, "A trap (%s) in %s deoptimised ", site->reason, self->place);
	else
		SAY(self, "%s %s, which deoptimised ",
		    site->place.position < 0 ? "The JVM gave up code for" : "There was a trap in",
		    self->place);
	if (site->count > 1)
		SAY(self, "code %u times from %.3f s.", site->count, mx_seconds(self->cause->time));
	else
		SAY(self, "code at %.3f s.", mx_seconds(self->cause->time));
}

static void tell_deoptimized(const Telling *self)
{
	const MxCause *cause = self->cause;
	const MxTrapSite *site = mx_trap_site(self->history, cause->site);

	if (cause->is_remainder && cause->members > 1) {
		SAY(self, "Code was deoptimised at %u places, and had to be compiled again",
		    cause->members);
		name_costliest(self);
		SAY(self,
		    " Try warming up with input like the real one; 'deoptimizations' lists them.");
		return;
	}
	tell_trap(self, site);
	if (2 * cause->dispatching < cause->cpu) {
		SAY(self,
		    " Compiling again took %.3f s, and slower code the rest. Try warming up with "
		    "input that takes this path too.",
		    mx_seconds(cause->compiling));
		return;
	}
	SAY(self,
	    " The call there has met too many types to be inlined again, and finding its "
	    "targets took %.3f s.",
	    mx_seconds(cause->dispatching));
	if (cause->share_after - cause->share_before >= 0.1)
		SAY(self, " That line had %.0f%% of compiled code's time before, and %.0f%% after.",
		    100 * cause->share_before, 100 * cause->share_after);
	SAY(self, " Try keeping it to two types, as with a loop or a copy of the call for each.");
}

static void tell_loop(const Telling *self)
{
	tell_trap(self, mx_trap_site(self->history, self->cause->site));
	SAY(self,
	    " The JVM does not learn from it: compiling again took %.3f s, and the traps %.3f s. "
	    "Try moving that place to a method of its own, or a newer JDK.",
	    mx_seconds(self->cause->compiling), mx_seconds(self->cause->trapping));
}

char *mx_cause_explain(MxProfile *profile, const MxJitHistory *history, const MxCause *cause)
{
	static void (*const tell[MX_CAUSE_KINDS])(const Telling *) = {
		[MX_CAUSE_COMPILING] = tell_compiling,
		[MX_CAUSE_COMPILE_QUEUE] = tell_queue,
		[MX_CAUSE_CLASS_LOADING] = tell_loading,
		[MX_CAUSE_ARCHIVE_UNUSED] = tell_archive,
		[MX_CAUSE_CODE_CACHE_FULL] = tell_cache,
		[MX_CAUSE_OPTIONS] = tell_options,
		[MX_CAUSE_LATE_METHOD] = tell_late,
		[MX_CAUSE_HUGE_METHOD] = tell_huge,
		[MX_CAUSE_NOT_COMPILABLE] = tell_not_compilable,
		[MX_CAUSE_DEOPTIMIZED] = tell_deoptimized,
		[MX_CAUSE_DEOPT_LOOP] = tell_loop,
	};
	const char *method = cause->method
				     ? mx_function_name(profile->catalog,
							mx_method_function(profile, cause->method),
							MX_NAME_SHORT)
				     : "";
	g_autofree char *place = cause->line ? g_strdup_printf("%s (line %u)", method, cause->line)
					     : g_strdup(method);
	Telling self = { g_string_new(NULL), history, cause, place, mx_seconds(cause->own_cpu) };

	if (cause->is_remainder && cause->members > 1 && cause->kind != MX_CAUSE_LATE_METHOD &&
	    cause->kind != MX_CAUSE_DEOPTIMIZED)
		SAY(&self, "The costliest of %u: ", cause->members);
	tell[cause->kind](&self);
	return g_string_free(self.text, FALSE);
}
