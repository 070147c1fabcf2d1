# One image for all five services. docs/operations.md says how to run it and how to add to it.
ARG BASE=node:26-bookworm-slim

FROM ${BASE} AS build
WORKDIR /app
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund && npm run build

FROM ${BASE} AS dependencies
WORKDIR /app
COPY package.json package-lock.json ./
# The optional package is a private PostgreSQL, which a container has no use for.
RUN npm ci --workspaces=false --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM ${BASE}
# More Debian packages, for the toolchains that your repositories need.
ARG PACKAGES=""
RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    bubblewrap ca-certificates curl git openssh-client ripgrep socat ${PACKAGES} \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data \
  && ln -s /opt/echelon/dist/echelon.js /usr/local/bin/echelon
COPY --from=dependencies /app /opt/echelon
COPY --from=build /app/dist /opt/echelon/dist
COPY examples /opt/echelon/examples

ENV ECHELON_DATA_DIR=/data ECHELON_HOST=0.0.0.0 ECHELON_MONITOR_PORT=7435
# The base image's `node`. By number, so that an orchestrator can tell that it is not root.
USER 1000:1000
WORKDIR /data
VOLUME /data /tmp
EXPOSE 7433 7435
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD curl -fsS --noproxy '*' http://127.0.0.1:$ECHELON_MONITOR_PORT/readyz
ENTRYPOINT ["echelon"]
CMD ["--help"]
