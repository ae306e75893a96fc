#include "display/web/web.h"

static const char viewer_script[] = {
#include "display/web/page.js.inc"
	0
};

static const char viewer_style[] = {
#include "display/web/page.css.inc"
	0
};

/* By which the policy names the only script and style that may apply. Free with g_free(). */
static char *digest_of(const char *text)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	guint8 digest[32];
	gsize size = sizeof(digest);

	g_checksum_update(checksum, (const guchar *)text, -1);
	g_checksum_get_digest(checksum, digest, &size);
	return g_base64_encode(digest, size);
}

GBytes *mx_web_document(const char *script, const char *style, const char *answers)
{
	g_autofree char *script_digest = digest_of(script), *style_digest = digest_of(style);
	GString *page = g_string_new(NULL);

	g_string_printf(
		page,
		"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
		"script-src 'sha256-%s'; style-src 'sha256-%s'; img-src data:; "
		"connect-src %s; base-uri 'none'; form-action 'none'\">\n"
		"<meta name=\"viewport\" content=\"width=device-width\">\n"
		"<meta name=\"referrer\" content=\"no-referrer\">\n"
		"<title>mx</title>\n<link rel=\"icon\" href=\"data:,\">\n"
		"<style>%s</style>\n<body>\n"
		"<noscript>This page needs JavaScript.</noscript>\n",
		script_digest, style_digest, answers ? "'none'" : "'self'", style);
	if (answers)
		g_string_append_printf(
			page, "<script type=\"application/json\" id=\"answers\">%s</script>\n",
			answers);
	g_string_append_printf(page, "<script>%s</script>\n</body>\n</html>\n", script);
	return g_string_free_to_bytes(page);
}

GBytes *mx_web_page(const char *answers)
{
	return mx_web_document(viewer_script, viewer_style, answers);
}
