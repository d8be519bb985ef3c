# shellcheck shell=bash
# nginx as the app: it starts at once, and costs little beside what is measured.

# nginx_config LISTEN: / has 12 bytes. /files/ serves the directory of that name, and /files/reply as a gRPC answer.
nginx_config() {
  cat <<CONF
daemon off; master_process off; pid PORT.pid;
events { worker_connections 12000; }
http {
  access_log off; keepalive_requests 1000000000; sendfile on; open_file_cache max=10;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
  server {
    listen $1 backlog=4096;
    root .;
    location = / { return 200 "Hello World!"; }
    location = /files/reply { default_type application/grpc; add_trailer grpc-status 0; error_page 405 =200 /files/reply; }
  }
}
CONF
}

# nginx_service NAME ANNOTATIONS [PROTOCOL] [MORE_SPEC]: as a local process.
nginx_service() {
  need nginx
  local protocol=${3:-http1}
  nginx_config "127.0.0.1:PORT$([[ $protocol == http1 ]] || echo ' http2')" >"$WORK/$protocol.conf"
  manifest "$1" "$2" "${4-} containers: [{image: process, workingDir: $WORK, ports: [{name: $protocol}], command: [sh, -c,
    'sed s/PORT/\$PORT/ $protocol.conf >\$PORT.conf && exec $(command -v nginx) -p . -e stderr -c \$PORT.conf']}]"
}
