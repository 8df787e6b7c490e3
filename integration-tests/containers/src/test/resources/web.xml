<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0" metadata-complete="true">
  <absolute-ordering/>

  <!-- filters -->

  <servlet>
    <servlet-name>app</servlet-name>
    <servlet-class>dev.limiter.containers.AppServlet</servlet-class>
    <async-supported>true</async-supported>
  </servlet>
  <servlet-mapping>
    <servlet-name>app</servlet-name>
    <url-pattern>/*</url-pattern>
  </servlet-mapping>

  <servlet>
    <servlet-name>login</servlet-name>
    <servlet-class>dev.limiter.containers.LoginServlet</servlet-class>
  </servlet>
  <servlet-mapping>
    <servlet-name>login</servlet-name>
    <url-pattern>/api/login</url-pattern>
  </servlet-mapping>

  <error-page>
    <error-code>404</error-code>
    <location>/status/404</location>
  </error-page>
  <error-page>
    <exception-type>java.lang.UnsupportedOperationException</exception-type>
    <location>/status/500</location>
  </error-page>

  <security-constraint>
    <web-resource-collection>
      <web-resource-name>private</web-resource-name>
      <url-pattern>/private</url-pattern>
    </web-resource-collection>
    <auth-constraint>
      <role-name>pro</role-name>
    </auth-constraint>
  </security-constraint>
  <login-config>
    <auth-method>BASIC</auth-method>
    <realm-name>users</realm-name>
  </login-config>
  <security-role>
    <role-name>pro</role-name>
  </security-role>
  <error-page>
    <error-code>422</error-code>
    <location>/parameters</location>
  </error-page>
</web-app>
