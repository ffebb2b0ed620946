FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts && npm pack --pack-destination /tmp

FROM node:22-bookworm-slim
COPY --from=build /tmp/splitlane-*.tgz /tmp/
RUN npm install --global /tmp/splitlane-*.tgz && npm cache clean --force \
  && install -d -o node -g node -m 0700 /data
USER node
ENV HOST=0.0.0.0 SPLITLANE_DATA_DIR=/data
VOLUME /data
EXPOSE 3000
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT ?? 3000}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["splitlane"]
CMD ["start"]
