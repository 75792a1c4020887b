# usage: write-nginx-conf.sh FOLDER PORT WORKER_PORT WORKER_PORT
cat >"$1/nginx.conf" <<END
# As root, nginx would look for a group named nobody, which Debian lacks.
user $(id -un) $(id -gn);
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  access_log off;
  client_max_body_size 0;
  client_body_temp_path body;
  proxy_temp_path proxy;
  fastcgi_temp_path fastcgi;
  uwsgi_temp_path uwsgi;
  scgi_temp_path scgi;
  upstream workers { least_conn; server 127.0.0.1:$3; server 127.0.0.1:$4; }
  server {
    listen 127.0.0.1:$2;
    # A buffered stream would hide when each token came.
    location / { proxy_pass http://workers; proxy_http_version 1.1; proxy_buffering off; proxy_read_timeout 1h; }
  }
}
END
