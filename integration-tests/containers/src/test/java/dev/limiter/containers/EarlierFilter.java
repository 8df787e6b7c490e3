package dev.limiter.containers;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Does what filters ahead of the limiter often do, as the header X-Earlier asks. */
public final class EarlierFilter implements Filter {
  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest http = (HttpServletRequest) request;
    ((HttpServletResponse) response).setHeader("Access-Control-Allow-Origin", "*");
    request.setAttribute("account", http.getHeader("X-Account"));
    switch (String.valueOf(http.getHeader("X-Earlier"))) {
      case "parameter" -> request.getParameter("csrf");
      case "reader" -> request.getReader();
      case "writer" -> response.getWriter().print("lost");
      default -> {}
    }
    chain.doFilter(new HttpServletRequestWrapper(http), response);
  }
}
