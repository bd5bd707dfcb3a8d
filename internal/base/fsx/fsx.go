// Package fsx reads files as users save them, and writes them whole or not at
// all.
package fsx

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// TempPrefix starts the name of a file that is still being written. Only a
// killed run leaves one behind.
const TempPrefix = ".caliber-tmp-"

// Text returns data as UTF-8 with no byte order mark and no CRLF.
func Text(data []byte) []byte {
	if utf8.Valid(data) && !bytes.HasPrefix(data, []byte("\ufeff")) && bytes.IndexByte(data, '\r') < 0 {
		return data // a large file is not copied twice for nothing
	}
	// The decoder replaces what it cannot read, so it has no errors.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

// JSON encodes a value, with a final newline. Unlike json.Marshal it leaves <, >
// and & as they are, in a json.RawMessage too. With an indent it takes many lines.
func JSON(value any, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// Digest returns the SHA-256 of data in hex.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// DigestFile is Digest for a file of any size.
func DigestFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// ReadFile is os.ReadFile, but refuses a file of more than limit bytes unread.
func ReadFile(path string, limit int64) ([]byte, error) {
	data, _, err := ReadFileInfo(path, limit)
	return data, err
}

// ReadFileInfo is ReadFile that also describes the file as it was before the read.
func ReadFileInfo(path string, limit int64) ([]byte, fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // opening a pipe would wait
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular():
		return nil, nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > limit:
		return nil, nil, fmt.Errorf("%s has %s, over the limit of %s", path, Size(info.Size()), Size(limit))
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, info, err
}

// WriteFile replaces path in one step, making its folders. The umask decides the
// file's mode. It leaves a file that already holds data untouched.
func WriteFile(path string, data []byte) error { return replace(path, data, nil) }

// Rewrite is WriteFile for a file of the user's. It keeps the file's mode, and
// any link to it.
func Rewrite(path string, data []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return WriteFile(path, data)
	}
	return replace(Real(path), data, info)
}

func replace(path string, data []byte, modeOf fs.FileInfo) error {
	if info, err := os.Stat(path); err == nil && info.Size() == int64(len(data)) {
		if old, err := ReadFile(path, info.Size()); err == nil && bytes.Equal(old, data) {
			return nil
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(path), TempPrefix+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if modeOf != nil {
		err = temp.Chmod(modeOf.Mode().Perm())
	}
	if err == nil {
		_, err = temp.Write(data)
	}
	if err := errors.Join(err, temp.Close()); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return os.Rename(temp.Name(), path)
}

// Fold returns the form in which macOS compares names: without regard to case,
// or to whether a Korean syllable is composed.
func Fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Exists reports whether there is anything at path, be it a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Abs resolves a path that a user gave relative to root.
func Abs(root, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(root, filepath.FromSlash(path))
}

// Rel returns path as users see it: relative to root, with slashes.
func Rel(root, path string) string {
	if rel, err := filepath.Rel(root, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Real resolves the links in an absolute path, as far as it exists.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(Real(filepath.Dir(path)), filepath.Base(path))
}

// Repository returns the top of the git checkout that holds an absolute folder,
// or "".
func Repository(dir string) string {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return dir
	} else if dir == filepath.Dir(dir) {
		return ""
	}
	return Repository(filepath.Dir(dir))
}

// Size formats a number of bytes.
func Size[N int | int64](n N) string {
	switch {
	case n < 1<<10:
		return fmt.Sprintf("%d B", n)
	case n < 1<<20:
		return fmt.Sprintf("%.1f KiB", float64(n)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(n)/(1<<20))
}

// Stem returns the part of a file name that its variants share: "b" for b.ts,
// B.native.tsx and the folder b.
func Stem(name string) string {
	stem, _, _ := strings.Cut(strings.TrimLeft(name, "."), ".")
	return Fold(stem)
}

// InNodeModules judges whole segments of a path, so not_node_modules_x is no match.
func InNodeModules(path string) bool {
	return strings.Contains("/"+filepath.ToSlash(path)+"/", "/node_modules/")
}
