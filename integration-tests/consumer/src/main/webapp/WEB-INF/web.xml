<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
  <filter>
    <filter-name>limiter</filter-name>
    <filter-class>dev.limiter.servlet.RateLimitFilter</filter-class>
    <async-supported>true</async-supported>
    <init-param><param-name>limit</param-name><param-value>5/min</param-value></init-param>
  </filter>
  <filter-mapping><filter-name>limiter</filter-name><url-pattern>/*</url-pattern></filter-mapping>
</web-app>
