BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('v1');
CREATE TABLE assignments (
	document_id INTEGER NOT NULL, 
	user_id INTEGER NOT NULL, 
	CONSTRAINT pk_assignments PRIMARY KEY (document_id, user_id), 
	CONSTRAINT fk_assignments_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE, 
	CONSTRAINT fk_assignments_user_id FOREIGN KEY(user_id) REFERENCES users (id)
);
INSERT INTO "assignments" VALUES(2,2);
CREATE TABLE collections (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	project_id TEXT NOT NULL, 
	reviser_id INTEGER NOT NULL, 
	blind BOOLEAN NOT NULL, 
	reviews_wanted INTEGER NOT NULL, 
	is_desk BOOLEAN NOT NULL, 
	precision DOUBLE, 
	version INTEGER NOT NULL, 
	created DATETIME NOT NULL, 
	CONSTRAINT fk_collections_reviser_id FOREIGN KEY(reviser_id) REFERENCES users (id)
);
INSERT INTO "collections" VALUES(1,'Sample','demo',1,0,2,0,0.5,1,'2027-01-02 14:53:18.741407');
CREATE TABLE contents (
	id INTEGER NOT NULL, 
	suggestions JSON NOT NULL, 
	details TEXT NOT NULL, 
	text TEXT NOT NULL, 
	CONSTRAINT pk_contents PRIMARY KEY (id), 
	CONSTRAINT fk_contents_id FOREIGN KEY(id) REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "contents" VALUES(1,'[{"uri": "urn:kvindex:demo:floods", "label": "floods", "notation": null, "score": 0.6124}, {"uri": "urn:kvindex:demo:rice", "label": "rice", "notation": null, "score": 0.5637}]','{"metadata":{"title":"Rice and floods in C\u00f4te d\u2019Ivoire"},"subjects":[{"uri":null,"label":"wheat","subheadings":[],"major":false,"scheme":"local","suggested":false},{"uri":null,"label":"floods","subheadings":["History"],"major":false,"scheme":"local","suggested":false}],"original":{"format":"marc","record":["00185    a2200085   4500",[["001","m1"],["245",["1","0"],[["a","Rice and floods in C\u00f4te d\u2019Ivoire"]]],["650",[" ","7"],[["a","wheat"],["2","local"]]],["650",[" ","7"],[["a","floods"],["x","History"],["2","local"]]],["999",[" "," "],[["a","shelf 4"]]]]]}}','Rice and floods in Côte d’Ivoire');
INSERT INTO "contents" VALUES(2,'[{"uri": "urn:kvindex:demo:maize", "label": "maize", "notation": null, "score": 0.6243}, {"uri": "urn:kvindex:demo:droughts", "label": "droughts", "notation": null, "score": 0.537}]','{"metadata":{"title":"Maize \ud83c\udf3d and drought"},"subjects":[],"original":{"format":"ris","record":["TY  - JOUR","ID  - r1","TI  - Maize \ud83c\udf3d and drought","N1  - A note"]}}','Maize 🌽 and drought');
INSERT INTO "contents" VALUES(3,'[{"uri": "urn:kvindex:demo:oats", "label": "oats", "notation": null, "score": 0.5167}, {"uri": "urn:kvindex:demo:barley", "label": "barley", "notation": null, "score": 0.4834}]','{"metadata":{},"subjects":[],"original":null}','Barley and oats');
CREATE TABLE credentials (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	label TEXT, 
	created DATETIME NOT NULL, 
	CONSTRAINT fk_credentials_user_id FOREIGN KEY(user_id) REFERENCES users (id), 
	CONSTRAINT uq_credentials_digest UNIQUE (digest)
);
CREATE TABLE decisions (
	id INTEGER NOT NULL, 
	review_id INTEGER NOT NULL, 
	uri TEXT, 
	label TEXT NOT NULL, 
	verdict TEXT NOT NULL, 
	major BOOLEAN NOT NULL, 
	subheadings JSON NOT NULL, 
	CONSTRAINT pk_decisions PRIMARY KEY (id), 
	CONSTRAINT fk_decisions_review_id FOREIGN KEY(review_id) REFERENCES reviews (id) ON DELETE CASCADE
);
INSERT INTO "decisions" VALUES(1,1,'urn:kvindex:demo:wheat','wheat','rejected',0,'[]');
INSERT INTO "decisions" VALUES(2,1,'urn:kvindex:demo:floods','floods','accepted',0,'["history"]');
INSERT INTO "decisions" VALUES(3,1,'urn:kvindex:demo:rice','rice','accepted',0,'[]');
INSERT INTO "decisions" VALUES(4,2,'urn:kvindex:demo:wheat','wheat','accepted',0,'[]');
INSERT INTO "decisions" VALUES(5,2,'urn:kvindex:demo:floods','floods','accepted',0,'["history"]');
INSERT INTO "decisions" VALUES(6,2,'urn:kvindex:demo:rice','rice','accepted',0,'[]');
INSERT INTO "decisions" VALUES(7,2,'urn:kvindex:demo:cereals','cereals','accepted',0,'[]');
INSERT INTO "decisions" VALUES(8,3,'urn:kvindex:demo:wheat','wheat','rejected',0,'[]');
INSERT INTO "decisions" VALUES(9,3,'urn:kvindex:demo:floods','floods','accepted',0,'["history"]');
INSERT INTO "decisions" VALUES(10,3,'urn:kvindex:demo:rice','rice','accepted',1,'[]');
INSERT INTO "decisions" VALUES(11,4,'urn:kvindex:demo:maize','maize','accepted',0,'[]');
INSERT INTO "decisions" VALUES(12,4,NULL,'quinoa','proposed',0,'[]');
CREATE TABLE documents (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	collection_id INTEGER NOT NULL, 
	identifier TEXT NOT NULL, 
	checksum TEXT NOT NULL, 
	title TEXT NOT NULL, 
	search_key TEXT NOT NULL, 
	certainty DOUBLE NOT NULL, 
	started INTEGER NOT NULL, 
	finished INTEGER NOT NULL, 
	signed BOOLEAN NOT NULL, 
	threshold DOUBLE, 
	sampled BOOLEAN NOT NULL, 
	taken_by INTEGER, 
	taken_at DATETIME, 
	CONSTRAINT fk_documents_collection_id FOREIGN KEY(collection_id) REFERENCES collections (id) ON DELETE CASCADE, 
	CONSTRAINT fk_documents_taken_by FOREIGN KEY(taken_by) REFERENCES users (id), 
	CONSTRAINT uq_documents_collection_id_identifier UNIQUE (collection_id, identifier)
);
INSERT INTO "documents" VALUES(1,1,'m1','0b4ce9738357f0fc68b6e241215080f9','Rice and floods in Côte d’Ivoire','m1 rice and floods in côte d’ivoire',0.58805,2,2,1,NULL,0,NULL,NULL);
INSERT INTO "documents" VALUES(2,1,'r1','5c6231f1161fc09c1eb0ea733396d470','Maize 🌽 and drought','r1 maize 🌽 and drought',0.58065,1,0,0,NULL,0,NULL,NULL);
INSERT INTO "documents" VALUES(3,1,'c','10d87134777de68e28526b88f216476f','Barley and oats','c barley and oats',0.50005,0,0,0,0.4834,1,NULL,NULL);
CREATE TABLE events (
	id INTEGER NOT NULL, 
	collection_id INTEGER NOT NULL, 
	review_id INTEGER, 
	user_id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	text TEXT NOT NULL, 
	"before" JSON NOT NULL, 
	undoable BOOLEAN NOT NULL, 
	CONSTRAINT pk_events PRIMARY KEY (id), 
	CONSTRAINT fk_events_collection_id FOREIGN KEY(collection_id) REFERENCES collections (id) ON DELETE CASCADE, 
	CONSTRAINT fk_events_review_id FOREIGN KEY(review_id) REFERENCES reviews (id) ON DELETE CASCADE, 
	CONSTRAINT fk_events_user_id FOREIGN KEY(user_id) REFERENCES users (id)
);
INSERT INTO "events" VALUES(1,1,NULL,1,'2027-01-02 14:53:18.747087','Made the collection','[]',0);
INSERT INTO "events" VALUES(2,1,NULL,1,'2027-01-02 14:53:18.775579','Uploaded 4 files','[]',0);
INSERT INTO "events" VALUES(3,1,1,1,'2027-01-02 14:53:19.145621','Rejected “wheat”','[{"uri": "urn:kvindex:demo:wheat", "label": "wheat", "verdict": "accepted", "major": false, "subheadings": []}]',1);
INSERT INTO "events" VALUES(4,1,1,1,'2027-01-02 14:53:19.217556','Accepted “rice”','[{"uri": "urn:kvindex:demo:rice", "label": "rice", "verdict": null, "major": false, "subheadings": []}]',1);
INSERT INTO "events" VALUES(5,1,1,1,'2027-01-02 14:53:19.294661','Finished with 2 terms','[]',0);
INSERT INTO "events" VALUES(6,1,2,2,'2027-01-02 14:53:19.361021','Accepted “rice”','[{"uri": "urn:kvindex:demo:rice", "label": "rice", "verdict": null, "major": false, "subheadings": []}]',1);
INSERT INTO "events" VALUES(7,1,2,2,'2027-01-02 14:53:19.440011','Accepted “cereals”','[{"uri": "urn:kvindex:demo:cereals", "label": "cereals", "verdict": null, "major": false, "subheadings": []}]',1);
INSERT INTO "events" VALUES(8,1,2,2,'2027-01-02 14:53:19.510654','Finished with 4 terms','[]',0);
INSERT INTO "events" VALUES(9,1,3,1,'2027-01-02 14:53:19.614936','Rejected “wheat”','[{"uri": "urn:kvindex:demo:wheat", "label": "wheat", "verdict": "accepted", "major": false, "subheadings": []}]',1);
INSERT INTO "events" VALUES(10,1,3,1,'2027-01-02 14:53:19.684645','Made “rice” major','[{"uri": "urn:kvindex:demo:rice", "label": "rice", "verdict": "accepted", "major": false, "subheadings": []}]',1);
INSERT INTO "events" VALUES(11,1,3,1,'2027-01-02 14:53:19.775874','Signed off with 2 terms','[]',0);
INSERT INTO "events" VALUES(12,1,4,2,'2027-01-02 14:53:19.856469','Accepted “maize”','[{"uri": "urn:kvindex:demo:maize", "label": "maize", "verdict": null, "major": false, "subheadings": []}]',1);
INSERT INTO "events" VALUES(13,1,4,2,'2027-01-02 14:53:19.931487','Proposed “quinoa”','[{"uri": null, "label": "quinoa", "verdict": null, "major": false, "subheadings": []}]',1);
INSERT INTO "events" VALUES(14,1,NULL,1,'2027-01-02 14:53:20.053472','Assigned 1 document to Second indexer','[]',0);
INSERT INTO "events" VALUES(15,1,NULL,1,'2027-01-02 14:53:20.116770','At a precision of 50%, accepted 2 terms in 1 document: those that score 48% or more, which are 100% of these documents'' suggestions. The sample for review has 1 document','[]',0);
CREATE TABLE jobs (
	id INTEGER NOT NULL, 
	task TEXT NOT NULL, 
	arguments JSON NOT NULL, 
	state TEXT NOT NULL, 
	stage TEXT NOT NULL, 
	done INTEGER NOT NULL, 
	total INTEGER, 
	error TEXT, 
	created DATETIME NOT NULL, 
	CONSTRAINT pk_jobs PRIMARY KEY (id)
);
INSERT INTO "jobs" VALUES(1,'read_upload','{"upload_id": 1, "folder": "6fb5385ca1694c7c", "options": {"id_column": null, "subject_column": null, "ocr": null, "encoding": null, "text_columns": []}}','done','Indexing',4,4,NULL,'2027-01-02 14:53:18.774785');
CREATE TABLE lessons (
	project_id TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	document_id TEXT NOT NULL, 
	text TEXT NOT NULL, 
	fields JSON NOT NULL, 
	subjects JSON NOT NULL, 
	CONSTRAINT pk_lessons PRIMARY KEY (project_id, digest)
);
INSERT INTO "lessons" VALUES('demo','230e92cd855cbc30eafe3ee3b40ab175','','Lentils','{}','[["urn:kvindex:demo:lentils", null]]');
CREATE TABLE model_versions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id TEXT NOT NULL, 
	file TEXT NOT NULL, 
	founding BOOLEAN NOT NULL, 
	vocabulary TEXT NOT NULL, 
	records INTEGER NOT NULL, 
	comparison JSON NOT NULL, 
	created DATETIME NOT NULL, 
	chosen DATETIME, 
	CONSTRAINT uq_model_versions_file UNIQUE (file)
);
CREATE TABLE reviews (
	id INTEGER NOT NULL, 
	document_id INTEGER NOT NULL, 
	user_id INTEGER NOT NULL, 
	is_sign_off BOOLEAN NOT NULL, 
	finished DATETIME, 
	version INTEGER NOT NULL, 
	token TEXT NOT NULL, 
	CONSTRAINT pk_reviews PRIMARY KEY (id), 
	CONSTRAINT fk_reviews_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE, 
	CONSTRAINT fk_reviews_user_id FOREIGN KEY(user_id) REFERENCES users (id), 
	CONSTRAINT uq_reviews_document_id_user_id_is_sign_off UNIQUE (document_id, user_id, is_sign_off)
);
INSERT INTO "reviews" VALUES(1,1,1,0,'2027-01-02 14:53:19.280632',3,'2');
INSERT INTO "reviews" VALUES(2,1,2,0,'2027-01-02 14:53:19.501148',3,'5');
INSERT INTO "reviews" VALUES(3,1,1,1,'2027-01-02 14:53:19.773915',3,'8');
INSERT INTO "reviews" VALUES(4,2,2,0,NULL,2,'10');
CREATE TABLE sign_in_attempts (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	address TEXT NOT NULL, 
	time DATETIME NOT NULL, 
	CONSTRAINT pk_sign_in_attempts PRIMARY KEY (id)
);
CREATE TABLE uploads (
	id INTEGER NOT NULL, 
	collection_id INTEGER NOT NULL, 
	user_id INTEGER NOT NULL, 
	job_id INTEGER, 
	name TEXT NOT NULL, 
	read INTEGER NOT NULL, 
	added INTEGER NOT NULL, 
	problems JSON NOT NULL, 
	dismissed BOOLEAN NOT NULL, 
	CONSTRAINT pk_uploads PRIMARY KEY (id), 
	CONSTRAINT fk_uploads_collection_id FOREIGN KEY(collection_id) REFERENCES collections (id) ON DELETE CASCADE, 
	CONSTRAINT fk_uploads_job_id FOREIGN KEY(job_id) REFERENCES jobs (id), 
	CONSTRAINT fk_uploads_user_id FOREIGN KEY(user_id) REFERENCES users (id)
);
INSERT INTO "uploads" VALUES(1,1,1,1,'4 files',4,3,'["d.txt: it is empty. Give a file that has text in it."]',0);
CREATE TABLE users (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	role TEXT NOT NULL, 
	password_hash TEXT, 
	active BOOLEAN NOT NULL, 
	CONSTRAINT pk_users PRIMARY KEY (id), 
	CONSTRAINT uq_users_key UNIQUE ("key")
);
INSERT INTO "users" VALUES(1,'First indexer','first indexer','indexer',NULL,1);
INSERT INTO "users" VALUES(2,'Second indexer','second indexer','indexer',NULL,1);
CREATE INDEX ix_jobs_state ON jobs (state);
CREATE INDEX ix_model_versions_project_id ON model_versions (project_id);
CREATE INDEX ix_collections_project_id ON collections (project_id);
CREATE INDEX ix_credentials_user_id ON credentials (user_id);
CREATE INDEX ix_documents_queue ON documents (collection_id, certainty, id);
CREATE INDEX ix_uploads_collection_id ON uploads (collection_id);
CREATE INDEX ix_assignments_user_id ON assignments (user_id);
CREATE INDEX ix_reviews_user_id ON reviews (user_id);
CREATE INDEX ix_decisions_review_id ON decisions (review_id);
CREATE INDEX ix_events_collection_id ON events (collection_id);
CREATE INDEX ix_events_review_id ON events (review_id);
CREATE INDEX ix_events_user_id ON events (user_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('credentials',2);
INSERT INTO "sqlite_sequence" VALUES('collections',1);
INSERT INTO "sqlite_sequence" VALUES('documents',3);
COMMIT;
