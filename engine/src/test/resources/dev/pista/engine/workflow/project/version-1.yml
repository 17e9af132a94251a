format-version: 1
files:
  - schema
schemas: [app, no]
schema-map:
  app: public
manage-routine: true
exclude:
  - /^tmp_\d{1,3}$/
allow-drop: index,foreign_key
online: true
refuse-hazard: [rewrite, blocks-reads]
exclusive-wait: 0
lock-timeout: 500ms
