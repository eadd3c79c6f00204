package dev.lru.sample.web;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.cors.CorsUtils;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Keeps other sites' pages out. The sample allows writes without a login, and listening on loopback does not stop a
 * page that is open in the user's own browser. A real application puts Spring Security here.
 */
@Component
final class LocalOnlyFilter extends OncePerRequestFilter {

    private static final Set<String> LOOPBACK_NAMES = Set.of("localhost", "127.0.0.1", "[::1]");
    private static final Set<String> OTHER_SITES = Set.of("cross-site", "same-site");

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        response.setHeader("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'");
        response.setHeader("X-Content-Type-Options", "nosniff");
        if (isAddressedToLoopback(request) && !isFromAnotherSite(request)) {
            chain.doFilter(request, response);
            return;
        }
        response.setStatus(HttpServletResponse.SC_FORBIDDEN);
        response.setHeader(HttpHeaders.CONTENT_TYPE, MediaType.TEXT_PLAIN_VALUE);
        response.getWriter().println("The sample answers only at localhost, and not to another site's page.");
    }

    /** A site that points its own name at 127.0.0.1 is same-origin to the browser. Only the name gives it away. */
    private static boolean isAddressedToLoopback(HttpServletRequest request) {
        return LOOPBACK_NAMES.contains(request.getServerName().toLowerCase(Locale.ROOT));
    }

    private static boolean isFromAnotherSite(HttpServletRequest request) {
        if (CorsUtils.isCorsRequest(request)) {
            return true;
        }
        // Images and scripts are fetched with no Origin header. A link that the user follows is welcome.
        String site = request.getHeader("Sec-Fetch-Site");
        boolean followedLink =
                "GET".equals(request.getMethod()) && "document".equals(request.getHeader("Sec-Fetch-Dest"));
        return site != null && OTHER_SITES.contains(site) && !followedLink;
    }
}
